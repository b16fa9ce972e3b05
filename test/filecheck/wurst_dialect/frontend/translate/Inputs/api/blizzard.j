// A small stand-in for the game's own Jass library.
globals
    constant integer bj_LIMIT = 12
endglobals

function TwiceBJ takes integer i returns integer
    return i * 2
endfunction

function LoadIntegerBJ takes integer child, integer parent, hashtable table returns integer
    return LoadInteger(table, parent, child)
endfunction
