#![no_main]

kineo_fuzz::fuzz!(KTX2);
