//! The SDKs against a real server.

mod languages;
mod packages;
mod recipes;
mod rust;
