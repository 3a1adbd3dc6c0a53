//! What only Rust can test of the C ABI. The rest is in tests/c.
#![allow(unsafe_code)]

use std::env;
use std::ffi::CStr;
use std::process::Command;

use tercet::ffi::HEADER;
use tercet::ffi::guard::guard;
use tercet::ffi::status::{tercet_last_error, tercet_status_name};

#[test]
fn the_committed_header_is_the_generated_one() {
    let committed = include_str!("../../../include/tercet.h");
    assert!(committed == HEADER, "include/tercet.h is out of date: run `make header`");
}

/// The guard silences every panic of the process, so it gets one of its own.
#[test]
fn a_panic_becomes_a_status_and_prints_nothing() {
    const IN_CHILD: &str = "TERCET_TEST_PANIC";
    if env::var_os(IN_CHILD).is_some() {
        let status = guard(|_| panic!("on purpose"));
        // SAFETY: both return strings that stay valid until the next call.
        let (name, message) = unsafe {
            (CStr::from_ptr(tercet_status_name(status)), CStr::from_ptr(tercet_last_error()))
        };
        println!("{name:?} {message:?}, then {}", guard(|_| Ok(())));
        return;
    }
    let child = Command::new(env::current_exe().unwrap())
        .args(["--exact", "abi::a_panic_becomes_a_status_and_prints_nothing", "--nocapture"])
        .env(IN_CHILD, "1")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&child.stdout);
    assert!(printed.contains(r#""internal" "a fault in Tercet at tests/rust/abi"#), "{printed}");
    assert!(printed.contains(r#"on purpose", then 0"#), "{printed}");
    assert_eq!(String::from_utf8_lossy(&child.stderr), "");
}
