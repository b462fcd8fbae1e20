//! The versions that a manifest states: its own, its dependencies' and its toolchain's.

use semver::{Version, VersionReq};
use serde_json::Value;

use crate::document::frontmatter::load_yaml;
use crate::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PinKind {
    Own,
    Dependency,
    Toolchain,
}

#[derive(Clone, Debug)]
pub struct Pin {
    pub kind: PinKind,
    pub name: String,
    /// As written, but with `^` where the manifest's bare versions mean a range.
    pub spec: String,
    pub manifest: String,
}

impl Pin {
    /// The first version in the spec.
    pub fn floor(&self) -> Vec<u64> {
        let from_digit = self.spec.trim_start_matches(|c: char| !c.is_ascii_digit());
        let number =
            from_digit.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
        number.split('.').map_while(|part| part.parse().ok()).collect()
    }

    /// Whether a version, at the precision given, can be the one in use. In doubt it can.
    pub fn admits(&self, version: &[u64]) -> bool {
        if self.floor().iter().zip(version).all(|(a, b)| a == b) {
            return true;
        }
        if !self.spec.contains(['^', '~', '<', '>', '|', ' ', '[', '$']) {
            return false;
        }
        let part = |index: usize| version.get(index).copied().unwrap_or(0);
        let version = Version::new(part(0), part(1), part(2));
        self.spec.split("||").any(|range| {
            // `~=1.4` and `~> 1.4` let the last given part grow.
            let compatible = if range.matches('.').count() > 1 { "~" } else { "^" };
            let range = range
                .replace("~=", compatible)
                .replace("~>", compatible)
                .replace(" <", ",<")
                .replace(",,", ",");
            VersionReq::parse(&range).map_or(true, |range| range.matches(&version))
        })
    }
}

const TOOLCHAIN_FILES: [(&str, &str); 7] = [
    (".nvmrc", "node"),
    (".node-version", "node"),
    (".python-version", "python"),
    (".ruby-version", "ruby"),
    (".java-version", "java"),
    (".go-version", "go"),
    ("rust-toolchain", "rust"),
];

type Reader = fn(&mut Pins, &str) -> Option<()>;

fn reader(path: &str) -> Option<Reader> {
    Some(match paths::name(path) {
        "package.json" => Pins::package_json,
        "Cargo.toml" => Pins::cargo,
        "pyproject.toml" => Pins::pyproject,
        "go.mod" => Pins::go_mod,
        "pom.xml" => Pins::pom,
        "gradle.properties" => Pins::properties,
        "pnpm-workspace.yaml" => Pins::pnpm_catalog,
        ".tool-versions" => Pins::tool_versions,
        "rust-toolchain.toml" | "mise.toml" | ".mise.toml" => Pins::toolchain_toml,
        name if name.ends_with(".versions.toml") => Pins::gradle_catalog,
        name if TOOLCHAIN_FILES.iter().any(|(file, _)| *file == name) => Pins::toolchain_file,
        _ => return None,
    })
}

pub fn is_manifest(path: &str) -> bool {
    reader(path).is_some()
}

/// A manifest that does not parse pins nothing.
pub fn pins(path: &str, text: &str) -> Vec<Pin> {
    let mut pins = Pins { manifest: path.to_owned(), found: Vec::new() };
    reader(path).and_then(|read| read(&mut pins, text));
    pins.found
}

struct Pins {
    manifest: String,
    found: Vec<Pin>,
}

fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// `"1.2"` or `{ version = "1.2" }`.
fn version_of(value: &Value) -> Option<&str> {
    value.as_str().or(value["version"].as_str())
}

impl Pins {
    fn add(&mut self, kind: PinKind, name: &str, spec: Option<&str>) {
        // These point at another manifest, which has the answer.
        let is_pointer = |spec: &&str| {
            ["workspace:", "catalog:", "file:", "link:"]
                .iter()
                .any(|scheme| spec.starts_with(scheme))
        };
        if let Some(spec) = spec.map(str::trim).filter(|spec| !is_pointer(spec)) {
            self.found.push(Pin {
                kind,
                name: name.to_owned(),
                spec: spec.to_owned(),
                manifest: self.manifest.clone(),
            });
        }
    }

    fn package_json(&mut self, text: &str) -> Option<()> {
        let json: Value = serde_json::from_str(text).ok()?;
        self.add(PinKind::Own, json["name"].as_str().unwrap_or_default(), json["version"].as_str());
        for section in
            ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"]
        {
            entries(&json[section])
                .for_each(|(name, spec)| self.add(PinKind::Dependency, name, spec.as_str()));
        }
        for (name, spec) in entries(&json["engines"]).chain(entries(&json["volta"])) {
            self.add(PinKind::Toolchain, name, spec.as_str());
        }
        let (manager, version) = json["packageManager"].as_str()?.split_once('@')?;
        self.add(PinKind::Toolchain, manager, version.split('+').next());
        Some(())
    }

    fn pnpm_catalog(&mut self, text: &str) -> Option<()> {
        let yaml = load_yaml(text).ok()?;
        let named = yaml["catalogs"].as_hash().into_iter().flat_map(|catalogs| catalogs.values());
        for (name, spec) in
            named.chain([&yaml["catalog"]]).filter_map(|catalog| catalog.as_hash()).flatten()
        {
            self.add(PinKind::Dependency, name.as_str()?, spec.as_str());
        }
        Some(())
    }

    fn cargo(&mut self, text: &str) -> Option<()> {
        let toml: Value = toml::from_str(text).ok()?;
        for package in [&toml["package"], &toml["workspace"]["package"]] {
            self.add(
                PinKind::Own,
                package["name"].as_str().unwrap_or_default(),
                package["version"].as_str(),
            );
            self.add(
                PinKind::Toolchain,
                "rust",
                package["rust-version"].as_str().map(|least| format!(">={least}")).as_deref(),
            );
        }
        for table in [&toml, &toml["workspace"]]
            .into_iter()
            .chain(entries(&toml["target"]).map(|(_, table)| table))
        {
            for (name, value) in ["dependencies", "dev-dependencies", "build-dependencies"]
                .iter()
                .flat_map(|key| entries(&table[key]))
            {
                let range = |spec: &str| {
                    format!(
                        "{}{spec}",
                        if spec.starts_with(|c: char| c.is_ascii_digit()) { "^" } else { "" }
                    )
                };
                self.add(PinKind::Dependency, name, version_of(value).map(range).as_deref());
            }
        }
        Some(())
    }

    fn pyproject(&mut self, text: &str) -> Option<()> {
        let toml: Value = toml::from_str(text).ok()?;
        let (project, poetry) = (&toml["project"], &toml["tool"]["poetry"]);
        for table in [project, poetry] {
            self.add(
                PinKind::Own,
                table["name"].as_str().unwrap_or_default(),
                table["version"].as_str(),
            );
        }
        self.add(PinKind::Toolchain, "python", project["requires-python"].as_str());
        let groups =
            entries(&project["optional-dependencies"]).chain(entries(&toml["dependency-groups"]));
        let lists = groups.map(|(_, list)| list).chain([&project["dependencies"]]);
        for requirement in lists.flat_map(items).filter_map(|item| item.as_str()?.split(';').next())
        {
            let (name, spec) = requirement
                .split_at(requirement.find(['<', '>', '=', '~', '!']).unwrap_or(requirement.len()));
            self.add(PinKind::Dependency, name.split('[').next()?.trim(), Some(spec));
        }
        for (name, value) in entries(&poetry["dependencies"]) {
            self.add(
                if name == "python" { PinKind::Toolchain } else { PinKind::Dependency },
                name,
                version_of(value),
            );
        }
        Some(())
    }

    fn go_mod(&mut self, text: &str) -> Option<()> {
        for line in text.lines().filter(|line| !line.contains("// indirect")) {
            let mut words = line.split_whitespace().skip_while(|word| *word == "require");
            match (words.next(), words.next()) {
                (Some("go"), Some(least)) => {
                    self.add(PinKind::Toolchain, "go", Some(&format!(">={least}")))
                }
                (Some(module), Some(version))
                    if module.contains('/') && version.starts_with('v') =>
                {
                    let is_major = |part: &&str| {
                        part.strip_prefix('v').is_some_and(|n| n.parse::<u8>().is_ok())
                    };
                    self.add(
                        PinKind::Dependency,
                        module.rsplit('/').find(|part| !is_major(part))?,
                        Some(version),
                    );
                }
                _ => {}
            }
        }
        Some(())
    }

    fn pom(&mut self, text: &str) -> Option<()> {
        let xml = roxmltree::Document::parse(text).ok()?;
        fn child<'a>(node: roxmltree::Node<'a, '_>, name: &str) -> Option<&'a str> {
            node.children().find(|child| child.tag_name().name() == name)?.text()
        }
        let properties =
            xml.root_element().children().find(|node| node.tag_name().name() == "properties");
        for property in properties.iter().flat_map(|all| all.children()) {
            self.property(property.tag_name().name(), property.text());
        }
        for node in xml.descendants() {
            let Some((artifact, version)) = child(node, "artifactId").zip(child(node, "version"))
            else {
                continue;
            };
            let reference = version.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
            let version = reference.map_or(Some(version), |name| child(properties?, name));
            let kind = if node == xml.root_element() { PinKind::Own } else { PinKind::Dependency };
            self.add(
                kind,
                artifact.trim_end_matches("-starter-parent").trim_end_matches("-bom"),
                version,
            );
        }
        Some(())
    }

    fn properties(&mut self, text: &str) -> Option<()> {
        let pairs = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'))
            .filter_map(|line| line.split_once('='));
        pairs.for_each(|(key, value)| self.property(key.trim(), Some(value)));
        Some(())
    }

    /// `jacoco.version`, `minecraft_version` or `kotlinVersion`.
    fn property(&mut self, key: &str, value: Option<&str>) {
        let key = key.to_lowercase();
        match key
            .strip_suffix("version")
            .map(|name| name.trim_end_matches(['.', '_', '-']))
            .unwrap_or(&key)
        {
            "" => self.add(PinKind::Own, "", value),
            "java" | "maven.compiler.release" | "maven.compiler.source" => {
                self.add(
                    PinKind::Toolchain,
                    "java",
                    value.map(|version| version.trim_start_matches("1.")),
                );
            }
            name if name != key => self.add(PinKind::Dependency, name, value),
            _ => {}
        }
    }

    fn gradle_catalog(&mut self, text: &str) -> Option<()> {
        let toml: Value = toml::from_str(text).ok()?;
        entries(&toml["versions"])
            .for_each(|(name, spec)| self.add(PinKind::Dependency, name, spec.as_str()));
        Some(())
    }

    fn tool_versions(&mut self, text: &str) -> Option<()> {
        for mut words in
            text.lines().filter(|line| !line.starts_with('#')).map(str::split_whitespace)
        {
            let tool = words.next().unwrap_or_default();
            words.for_each(|version| self.add(PinKind::Toolchain, tool, Some(version)));
        }
        Some(())
    }

    fn toolchain_toml(&mut self, text: &str) -> Option<()> {
        let toml: Value = toml::from_str(text).ok()?;
        let release =
            toml["toolchain"]["channel"].as_str().filter(|channel| channel.starts_with('1'));
        self.add(PinKind::Toolchain, "rust", release);
        entries(&toml["tools"])
            .for_each(|(name, spec)| self.add(PinKind::Toolchain, name, version_of(spec)));
        Some(())
    }

    fn toolchain_file(&mut self, text: &str) -> Option<()> {
        let (_, tool) =
            TOOLCHAIN_FILES.iter().find(|(file, _)| *file == paths::name(&self.manifest))?;
        let version = text
            .lines()
            .next()
            .filter(|line| !line.starts_with(['[', '#']) && !line.starts_with("nightly"));
        self.add(PinKind::Toolchain, tool, version);
        Some(())
    }
}
