fn main() -> std::process::ExitCode {
    evolving_claude_md::cli::main()
}
