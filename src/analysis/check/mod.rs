//! Finds the faults in a rule file, and runs its tests.
