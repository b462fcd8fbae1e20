//! Tools that do the same job, of which a project usually has one.

/// Each job, and its tools as people spell them. Their packages have those names in lower case.
const JOBS: &[&str] = &[
    // Test runners.
    "Jest Vitest Mocha Jasmine",
    "Cypress Playwright",
    "RSpec Minitest",
    // Formatters and linters.
    "Prettier Biome dprint oxfmt",
    "ESLint Biome oxlint TSLint",
    "Flake8 Pylint Ruff",
    "isort Ruff",
    "Black Ruff yapf",
    "mypy Pyright",
    "Husky Lefthook",
    // Bundlers.
    "Webpack Vite Rspack importmap-rails",
    // Databases.
    "Prisma Drizzle TypeORM Sequelize Knex Kysely",
    // Frameworks and their parts.
    "Fastify Hono Koa",
    "FastAPI Flask Django",
    "Redux Zustand Jotai MobX",
    "Vuex Pinia",
    "Zod Yup Joi Valibot",
    "Sidekiq Resque",
];

/// These are plain words too, so they name a tool only in a list of tools.
const PLAIN_WORDS: &[&str] = &["Black"];
/// These come with their language or an editor, so a project need not ask for them.
const BUNDLED: &[&str] = &["Minitest", "Pyright", "Playwright"];

fn tools() -> impl Iterator<Item = &'static str> {
    JOBS.iter().flat_map(|job| job.split(' '))
}

/// Whether a word, wherever it stands, names one of the tools.
pub fn is_tool(word: &str) -> bool {
    static NAMES: once_cell::sync::Lazy<std::collections::HashSet<&str>> =
        once_cell::sync::Lazy::new(|| tools().filter(|it| !PLAIN_WORDS.contains(it)).collect());
    NAMES.contains(word)
}

/// The tools whose use suggests that a project does not use this one.
pub fn rivals_of(name: &str) -> Vec<&'static str> {
    let is_it = |tool: &str| tool.eq_ignore_ascii_case(name);
    if BUNDLED.iter().any(|tool| is_it(tool)) {
        return Vec::new();
    }
    let jobs = JOBS.iter().filter(|job| job.split(' ').any(is_it));
    jobs.flat_map(|job| job.split(' ')).filter(|tool| !is_it(tool)).collect()
}
