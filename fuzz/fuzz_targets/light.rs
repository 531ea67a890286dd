#![no_main]

kineo_fuzz::fuzz!(LIGHT);
