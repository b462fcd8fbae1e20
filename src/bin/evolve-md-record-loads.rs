use evolving_claude_md::hooks;

fn main() {
    hooks::serve(hooks::record_loads::run);
}
