//! The checks: facts in, findings out. One file each, listed once in the registry.

mod retired;

use super::{Check, Facts, Findings, Since, Subject};

macro_rules! registry {
    ($($module:ident,)*) => {
        $(mod $module;)*
        pub const CHECKS: &[Check] =
            &[$($module::CHECK,)* retired::MISSING_TOOL, retired::SETTING_MISMATCH];
    };
}

registry! {
    missing_path,
    path_case,
    broken_link,
    dead_command,
    version_mismatch,
    stale_sequence,
    stale_number,
    missing_symbol,
    missing_skill,
    evidence_changed,
    refuted,
    dead_import,
    never_loads,
    misplaced_skill,
    broken_skill,
    broken_subagent,
    text_symlink,
    dangling_symlink,
    open_fence,
    truncated_memory,
    truncated_launch,
    conflict_markers,
    secret,
    hidden_text,
    invalid_json,
    invalid_setting,
    unknown_event,
    dead_script,
    stale_permission,
    size_growth,
    file_size,
    log_size,
    oversized_entry,
    malformed_entry,
    supersedes,
    graduation,
    duplicate_text,
    diverged_copy,
    stale_table,
    dead_rule,
    unscoped_rule,
    pending_lanes,
    config,
    changelog_mirror,
    not_seen_loading,
    home_path,
    no_build_command,
    no_layout,
    unmentioned_dir,
    unadopted,
    empty_log,
    recurrence,
}

pub fn find(id: &str) -> Option<&'static Check> {
    CHECKS.iter().find(|check| check.id == id)
}

/// The `run` of a check that only reports the claims which are made for it.
fn report_claims(facts: &Facts, out: &mut Findings) {
    for result in facts.results(out.check_id()).iter() {
        out.add_result(result);
    }
}
