//! Tests of the real binary, one module for each command or feature.

mod check;
mod commands;
mod compare;
mod conformance;
mod docs;
mod drawing;
mod editor;
mod errors;
mod files;
mod harness;
mod help;
mod lab;
mod language;
mod learning;
mod matches;
mod player;
mod repl;
mod shells;
mod solve;
mod web;
