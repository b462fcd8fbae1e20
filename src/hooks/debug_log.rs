//! `debug.log`: a time, a place and a kind of error on each line, and never any content.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use simplelog::{ConfigBuilder, LevelFilter, WriteLogger};

use crate::base::env::Env;

const SIZE_LIMIT: u64 = 64 * 1024;

pub(super) fn start(env: &Env) {
    let Some(path) = env.debug_log() else { return };
    // Other crates' messages may quote what they were parsing.
    let config = ConfigBuilder::new()
        .set_time_format_rfc3339()
        .add_filter_allow_str(env!("CARGO_CRATE_NAME"))
        .build();
    let _ = WriteLogger::init(LevelFilter::Warn, config, io::LineWriter::new(Appender(path)));
}

/// Opens the file for each line, so a hook with nothing to report never touches it.
struct Appender(PathBuf);

impl Write for Appender {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.parent().map_or(Ok(()), fs::create_dir_all)?;
        match self.0.symlink_metadata() {
            Ok(file) if !file.is_file() => return Ok(line.len()),
            Ok(file) if file.len() > SIZE_LIMIT => {
                fs::rename(&self.0, self.0.with_extension("log.1"))?
            }
            _ => {}
        }
        File::options().create(true).append(true).open(&self.0)?.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
