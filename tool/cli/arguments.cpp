#include "tool/cli/arguments.h"

#include <CLI/CLI.hpp>

#include "tool/cli/commands.h"

namespace infercheck::cli {
namespace {

/// Accepts `90`, `30s`, `10m`, `1.5h`.
CLI::Validator duration() {
  return CLI::AsNumberWithUnit(std::map<std::string, double>{{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}},
                               CLI::AsNumberWithUnit::CASE_INSENSITIVE, "s|m|h");
}

/// Declares the commands and their options, a group at a time.
class Grammar {
 public:
  Grammar(CLI::App& app, Arguments& arguments) : app_(app), arguments_(arguments) {}

  void declare() {
    command("check", run_check, "Find, build and check every operator under the paths",
            "  infercheck check path/to/ops\n  infercheck check . --op 'Conv*' --json report.json");
    paths();
    searching();
    current_
        ->add_option("--cases", arguments_.search.cases,
                     "Cases for each operator (default: 20000, and more while coverage grows)")
        ->type_name("N")
        ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 50));

    command("fuzz", run_fuzz, "Apply the same laws under libFuzzer",
            "  infercheck fuzz path/to/ops --time 10m --corpus corpus");
    paths();
    searching();
    current_
        ->add_option("--time", arguments_.fuzzing.seconds, "The whole run's fuzzing budget (default: 60s)")
        ->type_name("TIME")
        ->check(CLI::PositiveNumber.description(""))
        ->transform(duration().description(""));
    current_
        ->add_option("--corpus", arguments_.fuzzing.corpus,
                     "Resume from this folder, and keep new cases in it")
        ->type_name("DIR");

    command("infer", run_infer, "Print one answer: the outputs, or 'reject:' and the reason",
            "  infercheck infer --src path/to/ops 'Add(x1=float16[2,-1], x2=float16[3])'");
    current_->add_option("CASE", arguments_.case_text, "A case, in quotes")->required()->type_name("");
    answerer();

    command("replay", run_replay, "Run stored cases against their expectations, or else against the laws",
            "  infercheck replay --src path/to/ops regressions.cases");
    current_->add_option("FILE", arguments_.files, "Case files")->required()->type_name("");
    answerer();
    selection();
    fail_on();
    jobs();

    command("list", run_list, "List operators, their signatures, sources and models",
            "  infercheck list path/to/ops\n  infercheck list path/to/ops --op Concat   # with an accepted "
            "case to paste");
    paths();
    jobs();
    json();
  }

 private:
  void command(const std::string& name, int (*run)(const Arguments&), const std::string& summary,
               const std::string& examples) {
    current_ = app_.add_subcommand(name, summary);
    current_->footer("Examples:\n" + examples);
    current_->callback([this, run] { arguments_.command = run; });
  }

  /// An option that may be given many times, with one value each, so that it does not swallow a path.
  template <typename T>
  CLI::Option* repeatable(const std::string& name, std::vector<T>& values, const std::string& type,
                          const std::string& help) {
    return current_->add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  }

  void building() {
    runner::WorkspaceOptions& workspace = arguments_.workspace;
    current_
        ->add_option_function<fs::path>(
            "--root", [&](const fs::path& root) { workspace.search.root = root; },
            "The tree's root (default: the nearest with infercheck.toml or .git)")
        ->type_name("DIR");
    current_->add_option("--cache-dir", workspace.build.cache_dir, "Where builds are kept")->type_name("DIR");
    repeatable("-I", workspace.build.include_dirs, "DIR", "Look for headers here before searching the tree");
    repeatable("-D", workspace.build.macros, "MACRO", "Define a macro, as NAME or NAME=VALUE");
  }

  void selection() {
    repeatable("--op", arguments_.workspace.ops, "NAME", "Only these operators (globs)");
    repeatable("--exclude", arguments_.workspace.search.excludes, "GLOB", "Skip these paths");
  }

  void paths() {
    current_
        ->add_option("PATH", arguments_.workspace.search.paths,
                     "Folders or files (default: infercheck's own operators)")
        ->type_name("");
    selection();
    building();
  }

  void answerer() {
    CLI::Option* source = repeatable("--src", arguments_.workspace.search.paths, "PATH",
                                     "Where the operator is (default: infercheck's own)");
    current_->add_flag("--reference", arguments_.reference, "Ask the reference model instead")
        ->excludes(source);
    building();
  }

  void jobs() {
    current_
        ->add_option("-j,--jobs", arguments_.search.jobs,
                     "Operators at once (default: one for each processor)")
        ->type_name("N")
        ->check(CLI::Range(1, 4096).description(""));
  }

  void json() { current_->add_option("--json", arguments_.json, "Write a JSON report")->type_name("FILE"); }

  void fail_on() {
    current_
        ->add_option_function<std::string>(
            "--fail-on",
            [this](const std::string& name) {
              arguments_.fail_on = name == "error" ? Severity::error : Severity::warning;
            },
            "The least severity that fails the run (default: error)")
        ->type_name("")
        ->check(CLI::IsMember({"error", "warning"}));
  }

  void searching() {
    jobs();
    json();
    fail_on();
    current_->add_option("--seed", arguments_.search.seed, "Where the random choices start")->type_name("N");
  }

  CLI::App& app_;
  Arguments& arguments_;
  CLI::App* current_ = nullptr;
};

}  // namespace

Arguments parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app(
      "Finds faults in the shape and dtype inference of CANN operators. Checking a tree runs its code.",
      "infercheck");
  app.set_version_flag("--version", "infercheck " INFERCHECK_VERSION);
  app.require_subcommand(0, 1);
  Grammar grammar(app, arguments);
  grammar.declare();
  try {
    app.parse(argc, argv);
    if (arguments.command == nullptr) throw CLI::RequiredError("A command");
  } catch (const CLI::ParseError& error) {
    arguments.command = nullptr;
    arguments.status = app.exit(error) == 0 ? kPassed : kNotDone;
  }
  return arguments;
}

}  // namespace infercheck::cli
