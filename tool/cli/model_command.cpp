#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/cxx/proto.h"
#include "core/error.h"
#include "core/text/escape.h"
#include "core/text/print.h"
#include "reference/engine/declaration.h"
#include "tool/cli/console.h"
#include "tool/cli/shared_options.h"
#include "tool/runner/worker_run.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"

namespace infercheck::cli {
namespace {

std::string signature_text(Workspace& workspace, tree::Operator op) {
  if (!op.proto_text.empty()) return to_text(parse_proto(op.proto_text));
  op.model.clear();
  const runner::WorkerRun run = runner::run_job(workspace, op, {.budget = 0, .most_cases = 0});
  if (run.failure) throw Error("cannot learn the signature of " + op.name + ": " + run.failure->message);
  return run.summary.signature;
}

/// The type of an attribute's value, and the member of Call that gives it.
std::pair<std::string, std::string> reader_of(AttributeType type) {
  switch (type) {
    case AttributeType::integer:
    case AttributeType::boolean:
      return {"std::int64_t", "integer"};
    case AttributeType::floating:
      return {"double", "real"};
    case AttributeType::string:
      return {"std::string_view", "text"};
    case AttributeType::dtype:
      return {"infercheck::DType", "dtype"};
    case AttributeType::integer_list:
      return {"Dims", "integers"};
    default:
      return {"infercheck::Attribute&", "attribute"};
  }
}

std::string hints(const Signature& signature) {
  std::string lines;
  const auto read = [&](const std::pair<std::string, std::string>& reader, const std::string& name) {
    lines += "  // const " + reader.first + " " + name + " = call." + reader.second + "(" +
             quote_string(name) + ");\n";
  };
  for (const Port& port : signature.inputs) {
    const bool is_list = port.presence == Presence::dynamic;
    read({is_list ? "std::span<const Operand>" : "Operand&", is_list ? "inputs" : "input"}, port.name);
  }
  for (const AttributeSpec& spec : signature.attributes) read(reader_of(spec.type), spec.name);
  lines += "  // call.require(\"C1\", CONDITION);\n";
  for (const Port& port : signature.outputs)
    lines += "  // call.output(" + quote_string(port.name) + ", SHAPE, DTYPE);\n";
  return lines;
}

/// Until its rule is written, `check` reports that C1 is never reached.
std::string skeleton(const std::string& text) {
  const Signature signature = reference::parse_signature(text);
  return "// What " + signature.op +
         " accepts and gives. With no call.output, it says only which cases are valid.\n" +
         "#include \"reference/family.h\"\n\nusing namespace infercheck::reference;\n\n"
         "static void rule(Call& call) {\n" +
         hints(signature) + "  call.unspecified();  // Remove this once the rule is written.\n}\n\n" +
         "const Family kModel{\n    .operators = {" + quote_string(text) + "},\n" +
         "    .constraints = {semantic(\"C1\", \"This model is still a skeleton: write its rule\")},\n"
         "    .rule = rule,\n    .examples = {},  // Valid static cases, as `infercheck list --op " +
         signature.op + "` prints one.\n};\n";
}

std::string snake_case(std::string_view name) {
  std::string result;
  bool in_word = false;
  for (const unsigned char letter : name) {
    if (in_word && std::isupper(letter) != 0) result += '_';
    in_word = std::islower(letter) != 0;
    result += static_cast<char>(std::tolower(letter));
  }
  return result;
}

void write_new_file(const fs::path& file, const std::string& content) {
  std::error_code shown_below;
  fs::create_directories(file.parent_path(), shown_below);
  std::FILE* claim = std::fopen(file.c_str(), "wx");
  if (claim == nullptr) throw Error("cannot create " + file.string() + ": " + std::strerror(errno));
  std::fclose(claim);
  system::write_file(file, content);
}

class Modelling : public Command {
  void declare(CommandLine& line) override {
    line.text("operator", "OP", "The operator's name", op_);
    line.require("operator");
    line.paths("--src", "PATH", "Where its source is (default: the current folder)", workspace_.search.paths);
    line.flag("--write", "Put the skeleton in the operator's tests/infercheck instead of printing it",
              write_);
    declare_building(line, workspace_);
  }
  int run() override;

  WorkspaceOptions workspace_;
  std::string op_;
  bool write_ = false;
};

int Modelling::run() {
  Workspace workspace(workspace_);
  require_matches({op_}, workspace.names());
  const std::vector<const tree::Operator*> found = workspace.find(op_, {});
  if (found.size() != 1) throw Error("several operators are called " + op_ + "; choose one with --src");
  const tree::Operator& op = *found[0];
  if (write_ && !op.model.empty()) throw Error(op_ + " already has a model: " + workspace.relative(op.model));
  const std::string text = skeleton(signature_text(workspace, op));
  // A product's build may compile all that lies beside the source, and a test's all that lies beside the
  // tests.
  const fs::path file = fs::path(tree::operator_folder(op.source.native())) / "tests/infercheck" /
                        (snake_case(op_) + "_model.cpp");
  if (write_) write_new_file(file, text);
  print(write_ ? "wrote " + fs::proximate(file).string() + "\n" : text);
  return kPassed;
}

const CommandEntry<Modelling> kModel(
    {75, "model", "Print the skeleton of an operator's reference model",
     "model Halve --src path/to/ops\nmodel Halve --src path/to/ops --write"});

}  // namespace
}  // namespace infercheck::cli
