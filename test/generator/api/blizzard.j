// Functions that the game has, so that the compiler must work out their effects. host.lua defines them too.
function SetTeamOrTeamsBJ takes player whichPlayer, integer number returns nothing
    if whichPlayer == null then
        call SetTeams(number)
    else
        call SetPlayerTeam(whichPlayer, number)
    endif
endfunction

function WaitBJ takes nothing returns nothing
    call TriggerSleepAction(1.0)
endfunction
