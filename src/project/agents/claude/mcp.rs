//! The MCP servers that the client is set up with. Only a name and a description leave
//! this file: the rest of a server's settings may hold credentials.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

use super::plugins::Plugin;
use crate::base::store::{PAYLOAD_LIMIT, parse_json};
use crate::repo::Repo;

pub struct McpServer {
    pub name: String,
    pub description: Option<String>,
}

pub fn of_user(repo: &Repo) -> Result<Vec<McpServer>> {
    let state = repo.env.client_state.as_ref().map(|path| read(repo, path)).transpose()?;
    Ok(servers(&state.unwrap_or_default()["mcpServers"], ""))
}

pub fn of_project(repo: &Repo, file: &Path) -> Result<Vec<McpServer>> {
    Ok(servers(&read(repo, file)?["mcpServers"], ""))
}

pub fn of_plugin(repo: &Repo, plugin: &Plugin) -> Result<Vec<McpServer>> {
    let (declared, prefix) = (&plugin.manifest["mcpServers"], format!("plugin:{}:", plugin.name));
    let mut found = servers(declared, &prefix);
    for path in [plugin.dir.join(".mcp.json")].into_iter().chain(plugin.paths(declared)) {
        let file = read(repo, &path)?;
        found.extend(servers(file.get("mcpServers").unwrap_or(&file), &prefix));
    }
    Ok(found)
}

fn read(repo: &Repo, path: &Path) -> Result<Value> {
    if repo.kind(path).is_none() {
        return Ok(Value::Null);
    }
    let name = repo.display(path);
    let bytes = repo.read(path, PAYLOAD_LIMIT).with_context(|| format!("cannot read {name}"))?;
    parse_json(&bytes).map_err(|error| anyhow!("{name} is not valid JSON at line {}", error.line()))
}

fn servers(map: &Value, prefix: &str) -> Vec<McpServer> {
    let server = |(name, settings): (&String, &Value)| McpServer {
        name: format!("{prefix}{name}"),
        description: settings["description"].as_str().map(str::to_owned),
    };
    let entries = map.as_object().into_iter().flatten();
    entries.filter(|(_, settings)| settings.is_object()).map(server).collect()
}
