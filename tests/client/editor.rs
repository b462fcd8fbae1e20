//! The language server in a real, headless Neovim.

use crate::support::*;

/// Types a stale path, waits for its diagnostic, takes the code action, and saves.
const SCRIPT: &str = r#"
local function run()
  local config = {name = 'evolve-md', cmd = {vim.env.SERVER, 'lsp'}, root_dir = vim.fn.getcwd()}
  if vim.lsp.start then vim.lsp.start(config) else vim.lsp.buf_attach_client(0, vim.lsp.start_client(config)) end
  local function wait_for(count)
    assert(vim.wait(120000, function() return #vim.diagnostic.get(0) == count end), 'no diagnostics')
  end
  vim.cmd('normal Go😀 Tests start in `src/a.rs`.')
  wait_for(1)
  local found = vim.diagnostic.get(0)[1]
  io.stdout:write(found.code, ' at ', found.lnum, '; the disk has ', #vim.fn.readfile('CLAUDE.md'), ' line\n')
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  wait_for(0)
  vim.cmd('write')
end
local is_ok, error = pcall(run)
if not is_ok then io.stderr:write(error) end
vim.cmd(is_ok and 'quitall!' or 'cquit')
"#;

#[test]
fn a_fault_appears_while_typing_and_its_code_action_mends_it() {
    let project = Sandbox::citing("Tests start in `src/a.rs`.\n", &["src/a.rs"]);
    if project.command("nvim").arg("--version").output().is_err() {
        return skip("Neovim is not installed");
    }
    project.rename("src/a.rs", "lib/a.rs").commit();
    project.write("CLAUDE.md", "# Project\n").write("~/session.lua", SCRIPT);
    let editor = project.var("SERVER", built_dir().join("evolve-md")).var("LANG", "C.UTF-8");
    let run =
        editor.spawn("nvim", "--headless --clean -n CLAUDE.md -c 'luafile ~/session.lua'", "");
    run.exits(0).says("missing-path at 1; the disk has 1 line");
    assert_eq!(project.read("CLAUDE.md"), "# Project\n😀 Tests start in `lib/a.rs`.\n");
}
