// A small stand-in for the game's API.
type agent extends handle
type unit extends agent
type boolexpr extends agent
type hashtable extends agent
type eventid extends handle
type unitevent extends eventid

constant native ConvertUnitEvent takes integer i returns unitevent
native GetHandleId takes handle h returns integer
native GetUnitName takes unit u returns string
native Watch takes unit u, boolexpr filter, code action returns nothing
native Show takes integer i returns nothing
native I2S takes integer i returns string
native InitHashtable takes nothing returns hashtable
native SaveUnitHandle takes hashtable table, integer parent, integer child, unit u returns boolean
native LoadInteger takes hashtable table, integer parent, integer child returns integer
native HaveSavedBoolean takes hashtable table, integer parent, integer child returns boolean

globals
    constant unitevent EVENT_DEATH = ConvertUnitEvent(53)
endglobals
