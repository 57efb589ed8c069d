#include "tool/cli/command_line.h"

#include <CLI/CLI.hpp>

#include "core/error.h"
#include "core/text/spelling.h"

namespace infercheck::cli {
namespace {

struct Entry {
  CommandInfo info;
  std::unique_ptr<Command> (*make)();
};

std::multimap<int, Entry>& entries() {
  static std::multimap<int, Entry> all;
  return all;
}

template <typename T>
CLI::Option* add(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                 T& value) {
  return app.add_option(name, value, help)->type_name(type);
}

std::string footer_of(std::string_view examples) {
  std::string footer = "Examples:";
  for (const std::string& line : CLI::detail::split(std::string(examples), '\n'))
    footer += "\n  infercheck " + line;
  return footer;
}

}  // namespace

void CommandLine::flag(const std::string& name, const std::string& help, bool& value) {
  app_.add_flag(name, value, help);
}

void CommandLine::text(const std::string& name, const std::string& type, const std::string& help,
                       std::string& value) {
  add(app_, name, type, help, value);
}

void CommandLine::path(const std::string& name, const std::string& type, const std::string& help,
                       fs::path& value) {
  app_.add_option_function<std::string>(
          name, [&value](const std::string& given) { value = given; }, help)
      ->type_name(type);
}

void CommandLine::texts(const std::string& name, const std::string& type, const std::string& help,
                        std::vector<std::string>& values) {
  add(app_, name, type, help, values)->allow_extra_args(!name.starts_with('-'));
}

void CommandLine::paths(const std::string& name, const std::string& type, const std::string& help,
                        std::vector<fs::path>& values) {
  const auto set = [&values](const std::vector<std::string>& given) {
    values.assign(given.begin(), given.end());
  };
  app_.add_option_function<std::vector<std::string>>(name, set, help)
      ->type_name(type)
      ->allow_extra_args(!name.starts_with('-'));
}

void CommandLine::count(const std::string& name, const std::string& help, std::uint64_t least,
                        std::uint64_t most, const std::function<void(std::uint64_t)>& set) {
  // Read as unsigned, -3 would wrap.
  app_.add_option_function<std::uint64_t>(name, set, help)
      ->type_name("N")
      ->check(CLI::Range(static_cast<double>(least), static_cast<double>(most)).description(""));
}

void CommandLine::real(const std::string& name, const std::string& help, double least, double most,
                       double& value) {
  add(app_, name, "X", help, value)->check(CLI::Range(least, most).description(""));
}

void CommandLine::duration(const std::string& name, const std::string& help, double& seconds) {
  constexpr double kYear = 365 * 24 * 3600;
  const std::map<std::string, double> units{{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
  add(app_, name, "TIME", help, seconds)
      ->check(CLI::Range(0.001, kYear).description(""))
      ->transform(CLI::AsNumberWithUnit(units).description(""));
}

void CommandLine::choice(const std::string& name, const std::string& help,
                         const std::vector<std::string>& choices,
                         const std::function<void(const std::string&)>& set) {
  app_.add_option_function<std::string>(name, set, help)->type_name("")->check(CLI::IsMember(choices));
}

void CommandLine::require(const std::string& name) { app_.get_option(name)->required(); }

void CommandLine::forbid_together(const std::string& name, const std::string& other) {
  app_.get_option(name)->excludes(other);
}

void add_command(const CommandInfo& info, std::unique_ptr<Command> (*make)()) {
  entries().emplace(info.order, Entry{info, make});
}

int run_command_line(int argc, const char* const* argv) {
  CLI::App app(
      "Finds faults in the shape and dtype inference of CANN operators. Checking a tree runs its code.",
      "infercheck");
  app.set_version_flag("--version", "infercheck " INFERCHECK_VERSION);
  app.require_subcommand(0, 1);
  std::map<const CLI::App*, std::unique_ptr<Command>> commands;
  std::vector<std::string> names;
  for (const auto& [order, entry] : entries()) {
    CLI::App* subcommand =
        app.add_subcommand(names.emplace_back(entry.info.name), std::string(entry.info.summary));
    subcommand->footer(footer_of(entry.info.examples));
    CommandLine line(*subcommand);
    (commands[subcommand] = entry.make())->declare(line);
  }
  if (argc > 1 && argv[1][0] != '-' && std::find(names.begin(), names.end(), argv[1]) == names.end()) {
    throw Error("unknown command '" + std::string(argv[1]) + "'" + suggest(argv[1], names));
  }
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kPassed : kNotDone;
  }
  return commands.at(app.get_subcommands()[0])->run();
}

}  // namespace infercheck::cli
