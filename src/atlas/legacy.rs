//! How skill-atlas names and hashes a skill. Teammates who still run it share `categories.json`.

use sha2::{Digest, Sha256};

/// skill-atlas's list of built-ins. A skill with one of these names gets a suffix in its key.
pub const BUILT_INS: [&str; 15] = [
    "artifact-capabilities",
    "artifact-design",
    "artifact-diagramming",
    "claude-api",
    "code-review",
    "dataviz",
    "fewer-permission-prompts",
    "init",
    "keybindings-help",
    "loop",
    "run",
    "schedule",
    "security-review",
    "simplify",
    "update-config",
];

pub fn hash(text: &str) -> String {
    let digits: String = Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digits}")
}

/// A frontmatter value as skill-atlas reads it: by lines, and not as YAML. Empty when absent.
pub fn field(text: &str, key: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    if !text.starts_with("---") {
        return String::new();
    }
    let lines: Vec<&str> =
        text.lines().skip(1).take_while(|line| !matches!(line.trim(), "---" | "...")).collect();
    let value_of = |(at, line): (usize, &&str)| {
        Some((at, line.strip_prefix(key)?.trim_start().strip_prefix(':')?.trim().to_owned()))
    };
    let Some((at, value)) = lines.iter().enumerate().rev().find_map(value_of) else {
        return String::new();
    };
    if matches!(value.as_str(), ">" | ">-" | ">+" | "|" | "|-" | "|+") {
        let is_in_block = |line: &&&str| line.starts_with([' ', '\t']) || line.trim().is_empty();
        let block = lines[at + 1..].iter().take_while(is_in_block).map(|line| line.trim());
        return block.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    }
    let unquoted = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    unquoted('"').or_else(|| unquoted('\'')).unwrap_or(&value).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_equal_those_of_skill_atlas() {
        let vectors = [
            (
                "description: Read PDFs",
                "55ccf84eed141c181b700c2d608f02cbab900b8d51b77d7effb9aa873d53658b",
            ),
            (
                "description: |\n  one\n\n  two",
                "8ab63e29a4ba14e4e1688f9c15e5af90895421358c945b0431f85d66977bd3d2",
            ),
            (
                r#"description: "Say \"hi\" é""#,
                "c5e284c23974ba7200fc38e32dad02500cb5abcf3e4575d745825c0538d4070b",
            ),
            (
                "description: first # c\n  second",
                "3e27b80506c6cc5f2e197361e136fa15b44e98263bd093621de8a80ebed2ad0a",
            ),
            ("license: MIT", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"),
        ];
        for (front, digits) in vectors {
            let text = format!("---\n{front}\nname: x\n---\ndescription: in the body\n");
            for saved in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
                assert_eq!(hash(&field(&saved, "description")), format!("sha256:{digits}"));
            }
        }
    }
}
