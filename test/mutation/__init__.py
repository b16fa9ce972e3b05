"""Removes the guards of the passes one at a time, and says which removals no test notices.

guards.py       the rule that finds guards in a source file
switches.py     imports the passes with a switch at each guard
trials.py       runs tests in forks of this process, with one switch thrown
"""
