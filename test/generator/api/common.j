// The natives of generated programs that take handles, and those that blizzard.j calls. host.lua defines them.
type agent extends handle
type player extends agent
type playercolor extends handle
type unit extends agent
type force extends agent
type timer extends agent
type timerdialog extends agent

constant native ConvertPlayerColor takes integer i returns playercolor
constant native Player takes integer number returns player
constant native GetLocalPlayer takes nothing returns player
constant native GetPlayerId takes player whichPlayer returns integer
native GetPlayerTeam takes player whichPlayer returns integer
native SetPlayerTeam takes player whichPlayer, integer whichTeam returns nothing
native SetPlayerColor takes player whichPlayer, playercolor color returns nothing
native CreateTimer takes nothing returns timer
native CreateTimerDialog takes timer t returns timerdialog
native GetHandleId takes handle h returns integer
native SetTeams takes integer teamcount returns nothing
native TriggerSleepAction takes real timeout returns nothing
native TimerStart takes timer whichTimer, real timeout, boolean periodic, code handlerFunc returns nothing
native CreateForce takes nothing returns force
native ForForce takes force whichForce, code callback returns nothing
native makeUnit takes nothing returns unit
constant native GetUnitX takes unit whichUnit returns real
native SetUnitX takes unit whichUnit, real newX returns nothing
native GetUnitUserData takes unit whichUnit returns integer
native SetUnitUserData takes unit whichUnit, integer data returns nothing
constant native GetOwningPlayer takes unit whichUnit returns player
native SetUnitOwner takes unit whichUnit, player whichPlayer, boolean changeColor returns nothing
