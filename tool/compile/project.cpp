#include "tool/compile/project.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/error.h"
#include "core/text/spelling.h"
#include "tool/system/files.h"
#include "tool/system/process.h"
#include "tool/tree/file_index.h"
#include "tool/tree/paths.h"

namespace infercheck::compile {
namespace {

struct CMakeCommand {
  std::string name;
  /// Quotes stay, unless they enclose a whole argument.
  std::vector<std::string> arguments;
};

std::vector<CMakeCommand> parse_cmake(std::string_view text) {
  std::vector<CMakeCommand> commands;
  std::string word;
  int depth = 0;
  bool is_quoted = false;
  const auto end_word = [&] {
    if (depth == 0 || word.empty()) return;
    commands.back().arguments.push_back(std::exchange(word, ""));
  };
  for (std::size_t at = 0, quote = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\' && at + 1 < text.size()) {
      word += text[++at];
    } else if (c == '"') {
      if (!is_quoted) quote = word.size();
      if (quote > 0) word += c;
      is_quoted = !is_quoted;
    } else if (is_quoted || !mentions("#() \t\r\n", text.substr(at, 1))) {
      word += c;
    } else if (c == '(' && depth++ == 0) {
      commands.push_back({squash(last_word(text.substr(0, at)))});
      word.clear();
    } else {
      end_word();
      if (c == '#') at = std::min(text.find('\n', at), text.size());
      depth -= int(c == ')' && depth > 0);
    }
  }
  return commands;
}

/// Takes every condition to hold. A variable that no `set` gives a value stands for its own name.
std::string evaluate(std::string text, const std::vector<CMakeCommand>& commands) {
  constexpr int kMostSteps = 64;
  for (int step = 0; step < kMostSteps; ++step) {
    const std::size_t open = std::max(text.rfind("${") + 1, text.rfind("$<") + 1) - 1;
    const std::size_t close = open == kNowhere ? open : text.find(text[open + 1] == '{' ? '}' : '>', open);
    if (close == kNowhere) break;
    std::string value = text.substr(open + 2, close - open - 2);
    if (text[open + 1] == '{') {
      const auto setting = std::ranges::find_if(commands, [&](const CMakeCommand& it) {
        return it.name == "set" && it.arguments.size() > 1 && it.arguments[0] == value &&
               !mentions(it.arguments[1], value);
      });
      if (setting != commands.end()) value = setting->arguments[1];
    } else if (value.starts_with("IF:")) {
      value.erase(0, value.find(',') + 1);
      value = value.substr(0, value.find(','));
    } else {
      value.erase(0, value.find(':') + 1);
    }
    text.replace(open, close + 1 - open, value);
  }
  return text;
}

fs::path find_compile_commands(const fs::path& root) {
  constexpr std::string_view kName = "compile_commands.json";
  if (tree::is_file(root / kName)) return root / kName;
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (const fs::path& folder : fs::directory_iterator(root, unreadable)) {
    if (tree::is_file(folder / kName)) files.push_back(folder / kName);
  }
  return files.empty() ? fs::path() : std::ranges::min(files);
}

/// The database may have been written in another place, such as a container. Gives that place's root.
fs::path root_of(const fs::path& source, const fs::path& root) {
  fs::path prefix;
  for (const fs::path& part : source.parent_path()) {
    prefix /= part;
    if (tree::is_file(root / source.lexically_relative(prefix))) return prefix;
  }
  return {};
}

/// These choose a library's layout, which must be that of the host.
bool is_for_the_toolchain(std::string_view macro) {
  return macro.starts_with("_GLIBCXX_") || macro.starts_with("_FORTIFY_SOURCE");
}

}  // namespace

std::vector<std::string> find_cmake_macros(std::string_view cmake) {
  const std::vector<CMakeCommand> commands = parse_cmake(cmake);
  const auto is_for_inference = [](const CMakeCommand& it) {
    const std::string target = it.arguments.empty() ? "" : squash(it.arguments[0]);
    return it.name != "set" &&
           (mentions(target, "proto") || mentions(target, "infer") || mentions(target, "graph"));
  };
  std::vector<CMakeCommand> ordered;
  std::ranges::copy_if(commands, std::back_inserter(ordered), is_for_inference);
  std::ranges::remove_copy_if(commands, std::back_inserter(ordered), is_for_inference);
  std::vector<std::string> macros;
  for (const auto& [name, arguments] : ordered) {
    // A variable may go to a command that defines macros, or to the compiler's options.
    bool takes_macros =
        name.ends_with("definitions") || (!arguments.empty() && mentions(arguments[0], "DEFIN"));
    for (std::size_t i = name.starts_with("add") ? 0 : 1; i < arguments.size(); ++i) {
      const bool has_options =
          arguments[i].starts_with('-') || mentions(arguments[i], " -D") || mentions(arguments[i], ":-D");
      if (takes_macros || has_options) {
        for (const std::string& item : split(evaluate(arguments[i], commands), has_options ? "; " : ";")) {
          if (item.starts_with("-D") || (takes_macros && is_name_character(item[0])))
            macros.push_back(item.substr(item[0] == '-' ? 2 : 0));
        }
      }
      takes_macros |= arguments[i] == "COMPILE_DEFINITIONS";
    }
  }
  std::erase_if(macros, [](const std::string& it) {
    return it == "PRIVATE" || it == "PUBLIC" || it == "INTERFACE" || is_for_the_toolchain(it);
  });
  return macros;
}

void Project::read_commands() {
  const fs::path file = find_compile_commands(configured_);
  if (file.empty()) return;
  try {
    const nlohmann::json entries = nlohmann::json::parse(system::read_text(file));
    for (const nlohmann::json& entry : entries.get_ref<const nlohmann::json::array_t&>()) {
      const fs::path folder = entry.at("directory").get<std::string>();
      const fs::path source = (folder / entry.at("file").get<std::string>()).lexically_normal();
      const fs::path top =
          tree::is_within(source.native(), configured_.native()) ? configured_ : root_of(source, configured_);
      if (top.empty()) continue;
      const std::vector<std::string> words = entry.contains("arguments")
                                                 ? entry["arguments"].get<std::vector<std::string>>()
                                                 : system::split_command(entry.at("command"));
      // A source may be built once for each library.
      const auto [place, is_new] = flags_.try_emplace(source.lexically_relative(top));
      if (is_new || std::ranges::contains(words, "-DOP_PROTO_LIB"))
        place->second = read_flags(words, folder, top);
    }
  } catch (const std::exception& error) {
    throw Error(file.string() + " is no compilation database: " + error.what());
  }
}

SourceFlags Project::read_flags(const std::vector<std::string>& words, const fs::path& folder,
                                const fs::path& top) const {
  SourceFlags flags;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with("-std=") && mentions(words[i], "++2"))
      flags.arguments.emplace_back("-std=c++20");
    for (const std::string option : {"-D", "-U", "-I", "-isystem", "-iquote"}) {
      if (!words[i].starts_with(option)) continue;
      const std::string value =
          words[i] == option && i + 1 < words.size() ? words[++i] : words[i].substr(option.size());
      const fs::path path = (folder / value).lexically_normal();
      if (option == "-D" || option == "-U") {
        if (!is_for_the_toolchain(value)) flags.arguments.push_back(option + value);
      } else if (tree::is_within(path.native(), top.native())) {
        // An earlier revision has no generated headers of its own.
        const fs::path own = root_ / path.lexically_relative(top);
        flags.include_dirs.push_back(fs::is_directory(own) ? own
                                                           : configured_ / path.lexically_relative(top));
      }
      break;
    }
  }
  return flags;
}

const SourceFlags& Project::flags_of(const std::string& source) {
  static const SourceFlags kNone;
  const std::scoped_lock lock(mutex_);
  if (!has_read_commands_) read_commands();
  has_read_commands_ = true;
  const auto found = flags_.empty() ? flags_.end() : flags_.find(fs::path(source).lexically_relative(root_));
  return found == flags_.end() ? kNone : found->second;
}

const std::vector<std::string>& Project::macros_of(const std::string& folder) {
  return cmake_.get(folder, [&] {
    std::vector<fs::path> files;
    std::error_code absent;
    for (const fs::path& file : fs::recursive_directory_iterator(folder + "/cmake", absent))
      files.push_back(file);
    for (const fs::path& file : fs::directory_iterator(folder, absent)) files.push_back(file);
    std::ranges::sort(files);
    std::string text;
    for (const fs::path& file : files) {
      if (tree::is_cmake(file.native()) && tree::is_file(file)) text += system::read_text(file) + "\n";
    }
    return find_cmake_macros(text);
  });
}

std::optional<std::string> Project::find_macro(std::string_view name, const std::vector<std::string>& near) {
  for (const std::string& file : near) {
    for (std::string_view folder = file; folder != root_ && tree::is_within(folder, root_);) {
      for (const std::string& macro : macros_of(std::string(folder = tree::parent_of(folder)))) {
        if (macro.substr(0, macro.find('=')) == name) return macro;
      }
    }
  }
  return std::nullopt;
}

}  // namespace infercheck::compile
