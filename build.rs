//! Generates the C header into `OUT_DIR`, and keeps the shared library loaded after `dlclose`.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// The modules of `src/ffi` in the order of the header. Each one's own comment heads its section.
const SECTIONS: &[&str] = &[
    "status",
    "version",
    "handles",
    "samples",
    "options",
    "tensors",
    "diagnostics",
    "decompositions",
    "fits",
    "mixtures",
    "scores",
    "moments",
    "sources",
    "bytes",
];

const OPENING: &str = "
#ifndef TERCET_H
#define TERCET_H

#include <stdint.h>

#ifdef __cplusplus
extern \"C\" {
#endif
";

const CLOSING: &str = "
#ifdef __cplusplus
}
#endif

#endif /* TERCET_H */
";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    // Unloading would leave the destructors of thread-local values without their code.
    if env::var_os("CARGO_CFG_UNIX").is_some() && env::var("CARGO_CFG_TARGET_VENDOR")? != "apple" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("tercet.h"), header()?)?;
    Ok(())
}

fn header() -> Result<String, Box<dyn Error>> {
    let config = cbindgen::Config::from_file("cbindgen.toml")?;
    let mut header = heading("src/ffi/mod.rs")? + OPENING;
    for section in SECTIONS {
        let path = format!("src/ffi/{section}.rs");
        let mut declarations = Vec::new();
        let builder = cbindgen::Builder::new().with_config(config.clone()).with_src(&path);
        builder.generate()?.write(&mut declarations);
        header += &format!("\n{}\n{}\n", heading(&path)?, tidied(str::from_utf8(&declarations)?));
    }
    Ok(header + CLOSING)
}

/// A module's `//!` comment as a C comment.
fn heading(path: &str) -> std::io::Result<String> {
    let source = fs::read_to_string(path)?;
    let lines = source.lines().map_while(|line| line.strip_prefix("//!"));
    let text: String = lines.map(|line| format!(" *{line}\n")).collect();
    let rule = "=".repeat(94);
    Ok(format!("/* {rule}\n{text} * {rule} */\n"))
}

/// Puts comments of one line on one line.
fn tidied(declarations: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in declarations.trim().lines() {
        match &mut lines[..] {
            [.., opening, text] if opening.trim() == "/**" && line.trim() == "*/" => {
                *opening += &format!("{} */", text.trim_start().trim_start_matches('*'));
                lines.pop();
            }
            _ => lines.push(line.into()),
        }
    }
    lines.join("\n")
}
