//! Holds each floor of the package to those below it.
