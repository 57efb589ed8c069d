#include "tool/compile/builder.h"

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include "../system/scratch_folder.h"
#include "core/error.h"
#include "tool/system/installation.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"

namespace infercheck::tree {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kSource = "tree/math/a/op_host/a.cpp";

/// The sources here export `value()` and register nothing, so that this process can load them.
class Build : public testing::Test {
 protected:
  Build() { folder_.write("tree/infercheck.toml", ""); }

  void write_source(const std::string& head, const std::string& value = "kValue") const {
    // The folder's name keeps an earlier run's records from answering.
    folder_.write(
        kSource, head + "\nextern \"C\" int value() { return " + value + "; } // " + folder_.path().string());
  }

  std::variant<compile::Plugin, compile::BuildFailure> build(
      compile::Flavour flavour = compile::Flavour::bench) const {
    return compile::Builder(open_index({.paths = {op_.source}}), options_).build(op_, flavour);
  }

  compile::Plugin plugin(compile::Flavour flavour = compile::Flavour::bench) const {
    const auto result = build(flavour);
    if (const auto* failed = std::get_if<compile::BuildFailure>(&result))
      throw std::runtime_error(failed->message);
    return std::get<compile::Plugin>(result);
  }

  compile::BuildFailure failure() const { return std::get<compile::BuildFailure>(build()); }

  int value() const {
    void* library = dlopen(plugin().library.c_str(), RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<int (*)()>(dlsym(library, "value"))();
  }

  void write_value(const std::string& file, int number) const {
    folder_.write(file, "constexpr int kValue = " + std::to_string(number) + ";\n");
  }

  ScratchFolder folder_;
  Operator op_{.name = "A", .source = folder_ / kSource};
  /// Shared, so that the tests precompile our headers once.
  compile::BuildOptions options_{.cache_dir = system::share_dir() / "../../tests/tree/cache"};
};

TEST_F(Build, EachNearerHeaderTakesOver) {
  write_source("#include \"util/value.h\"");
  int number = 0;
  fs::create_directory(folder_ / "extra");
  options_.include_dirs = {folder_ / "extra"};
  for (const std::string place : {"tree/common/inc", "tree/math/common", "extra", "tree/math/a/op_host"}) {
    write_value(place + "/util/value.h", ++number);
    EXPECT_EQ(value(), number) << place;
  }
}

TEST_F(Build, AnEditIsSeenWhateverItsTimeAndSize) {
  write_source("#define NAME \"named.h\"\n#include NAME\n#include \"outer.h\"",
               "kValue * 10 + kNamed + EXTRA");
  folder_.write("tree/inc/outer.h", "#include \"../deep/inner.h\"");
  write_value("tree/deep/inner.h", 1);
  folder_.write("tree/math/a/op_host/named.h", "enum { kNamed = 1 };");
  options_.macros = {"EXTRA=0"};
  const compile::Plugin first = plugin();
  EXPECT_THAT(first.inputs, AllOf(Contains(folder_ / "tree/deep/inner.h"),
                                  Contains(folder_ / "tree/math/a/op_host/named.h")));

  const auto time = fs::last_write_time(folder_ / "tree/deep/inner.h");
  write_value("tree/deep/inner.h", 2);
  fs::last_write_time(folder_ / "tree/deep/inner.h", time);
  EXPECT_EQ(value(), 21);
  folder_.write("tree/math/a/op_host/named.h", "enum { kNamed = 2 };");
  EXPECT_EQ(value(), 22);
  options_.macros = {"EXTRA=100"};
  EXPECT_EQ(value(), 122);
  EXPECT_NE(plugin().digest, first.digest);
}

TEST_F(Build, ACopyAtAnAwkwardPathHitsAndADamagedCacheHeals) {
  write_source("\xEF\xBB\xBF// \xD6\xD0\r\n#include \"value.h\"\r");
  write_value("tree/a $b 'c' \"中\"/value.h", 7);
  const compile::Plugin first = plugin();
  EXPECT_THAT(first.inputs, Contains(folder_ / "tree/a $b 'c' \"中\"/value.h"));
  fs::create_hard_link(first.library, folder_ / "linked");

  fs::rename(folder_ / "tree", folder_ / "x=$y 'z' \"文\"");
  op_.source = folder_ / "x=$y 'z' \"文\"/math/a/op_host/a.cpp";
  EXPECT_EQ(plugin().library, first.library);
  EXPECT_TRUE(fs::equivalent(first.library, folder_ / "linked"));

  fs::resize_file(first.library, 10);
  EXPECT_EQ(value(), 7);
}

TEST_F(Build, TheTreeCannotReplaceOurHeadersOrTheStandardOnes) {
  write_source("#include \"log/log.h\"\n#include \"math.h\"\n#include <unistd.h>", "1");
  for (const std::string header : {"log/log.h", "math.h", "unistd.h"})
    folder_.write("tree/" + header, "#error taken");
  EXPECT_EQ(value(), 1);
}

TEST_F(Build, AFailureHasTheFirstErrorAndEndsWithItsCause) {
  write_source("#include \"value.h\"");
  EXPECT_THAT(failure().message, HasSubstr("'value.h' file not found"));
  const fs::path header = folder_.write("tree/inc/value.h", "\nint a = b;\nint c = d;");
  for (const compile::BuildFailure& failed : {failure(), failure()}) {
    EXPECT_EQ(failed.kind, Aspect::compile);
    EXPECT_EQ(failed.message, "use of undeclared identifier 'b'");
    EXPECT_EQ(failed.file, header);
    EXPECT_EQ(failed.line, 2);
  }
  write_value("tree/inc/value.h", 3);
  EXPECT_EQ(value(), 3);
}

TEST_F(Build, OnlyANameOfCannsIsOurGap) {
  const std::string head =
      "#include \"graph/graph.h\"\n#if __has_include(\"graph/newer.h\")\n#error found\n#endif\n";
  write_source(head, "4");
  EXPECT_EQ(value(), 4);
  for (const auto& [declarations, use, kind] : std::vector<std::tuple<std::string, std::string, Aspect>>{
           {head, "sizeof(ge::GNode)", Aspect::host_gap},
           {"", "gert::Tensor().MutableTensorData()", Aspect::host_gap},
           {"namespace ge { struct GNode { static int Count(); }; }", "ge::GNode::Count()", Aspect::host_gap},
           {head, "kRanks", Aspect::compile},
           {"", "ge::kMistyped", Aspect::compile},
           {"", "gert::Shape().GetDimm(0)", Aspect::compile},
           {"namespace ge { int OfTheTree(int); }", "ge::OfTheTree(1)", Aspect::link}}) {
    write_source(declarations, use);
    EXPECT_EQ(failure().kind, kind) << use;
  }
}

TEST_F(Build, AFailureShowsItsLineItsNotesAndWhatWouldHelp) {
  write_source("int Twice(int, int);", "Twice(1)");
  EXPECT_THAT(failure().detail,
              AllOf(HasSubstr("return Twice(1);"), HasSubstr("\nmath/a/op_host/a.cpp:1:5: note: candidate")));
  write_source("", "MOST_DIMS");
  EXPECT_THAT(failure().detail, HasSubstr("pass -D MOST_DIMS=VALUE"));
  folder_.write("tree/common/limits_of_ours.h", "#define MOST_DIMS 8");
  EXPECT_THAT(failure().detail, HasSubstr("common/limits_of_ours.h defines MOST_DIMS"));
  write_source("#include \"vendor/value.h\"");
  EXPECT_THAT(failure().detail, AllOf(HasSubstr("with -I"), testing::Not(HasSubstr("--root"))));
}

TEST_F(Build, NothingAboveAnUnmarkedRootIsRead) {
  write_source("#include \"tiling/value.h\"");
  write_value("tree/common/inc/tiling/value.h", 6);
  EXPECT_EQ(value(), 6);
  fs::remove(folder_ / "tree/infercheck.toml");
  EXPECT_THAT(failure().detail, HasSubstr("pass --root"));
}

TEST_F(Build, WhatGccAcceptsCompiles) {
  write_source(R"(
template <class T> int Unused() { return not_declared + T::type::size; }
constexpr double kRoot = std::sqrt(16.0);
int Sum(long size, const void* bytes) {
  int narrowed[]{size};
  int zeros[size][size] = {{0}};
  long some[size]{0, 0};
  int more[size] = {100};
  bytes += 1;
  register int last = *static_cast<const char*>(bytes + 1);
  return narrowed[0] + zeros[1][1] + some[1] + more[0] + more[1] + last + kRoot + vector<int>(10).size();
})",
               "Sum(2, \"\\1\\2\\3\")");
  EXPECT_EQ(value(), 119);
}

TEST_F(Build, AToolkitHeaderIsFoundUnderAnyOfItsSpellingsOrNone) {
  write_source(
      "#include <err_msg.h>\n#include \"external/graph/tensor.h\"\n#include "
      "\"aclnn/opdev/op_errno.h\"\n#include \"inc/common/checker.h\"\n#include \"lib/math/exp_tiling.h\"",
      "error_message::LIMIT_PER_MSG + ACLNN_SUCCESS + AscendC::BLOCK_CUBE + DLOG_TYPE_RUN");
  EXPECT_EQ(value(), 1041);
}

TEST_F(Build, ATreesOwnVersionOfAHeaderIsTakenWhereTheFirstChoiceFails) {
  write_source("#include \"util/math_util.h\"");
  write_value("tree/common/util/math_util.h", 5);
  EXPECT_EQ(value(), 5);
  write_source("#include \"value.h\"");
  folder_.write("tree/math/kernel/value.h", "__aicore__ int f();");
  write_value("tree/common/inc/value.h", 6);
  EXPECT_EQ(value(), 6);
  EXPECT_THAT(plugin().remarks, Contains(HasSubstr("value.h is taken to be common/inc/value.h")));
}

TEST_F(Build, AMissingMacroComesFromCMake) {
  write_source("#ifndef OPTIONAL_PART\n#define OPTIONAL_PART 1\n#endif",
               "sizeof(\"[\" MODULE \"]\") * 100 + RANK + OPTIONAL_PART");
  folder_.write("tree/CMakeLists.txt", R"(# add_definitions(-DRANK=9)
set(MOST 20)
target_compile_definitions(optiling PRIVATE MODULE="TILING")
target_compile_definitions(opsproto PRIVATE MODULE=$<IF:$<BOOL:${OPEN}>,"P",""> OPTIONAL_PART=2))");
  folder_.write("tree/cmake/flags.cmake", "ADD_DEFINITIONS(\n  \"-DRANK=${MOST}\")");
  EXPECT_EQ(value(), 421);
  options_.macros = {"RANK=30"};
  EXPECT_EQ(value(), 431);
}

TEST_F(Build, CompileCommandsGiveMacrosAndFoldersWhereverTheyWereWritten) {
  write_source("#include \"value.h\"", "kValue + sizeof NAME + std::string(\"ab\").size()");
  write_value("tree/math/value.h", 100);
  write_value("tree/far/inc/value.h", 200);
  const std::string database = "tree/build/compile_commands.json";
  folder_.write(database, R"([{"directory": "/ci/src/build", "file": "../math/a/op_host/a.cpp", "command":
    "g++ -DNAME=\\\"abc\\\" -D_GLIBCXX_USE_CXX11_ABI=0 -I/opt/toolkit/include -isystem /ci/src/far/inc -c a.cpp"}])");
  EXPECT_EQ(value(), 206);
  write_source("template <class T> concept Small = sizeof(T) < 9;",
               "Small<int> + gert::Shape().IsScalar() * 0");
  folder_.write(
      database,
      R"([{"directory": "/", "file": "math/a/op_host/a.cpp", "arguments": ["g++", "-std=gnu++20"]}])");
  EXPECT_NO_THROW(plugin());
  folder_.write(database, "[{");
  EXPECT_THAT([&] { build(); },
              testing::ThrowsMessage<Error>(HasSubstr("compile_commands.json is no compilation database")));
}

TEST_F(Build, TilingBesideInferenceStopsNothing) {
  folder_.write("tree/common/both.h", R"(#include "closed/tiling_library.h"
struct Tiler : closed::Base { closed::Plan plan; };
enum { kValue = 7 };
int Shared(int);
inline int Pick(long) { return 1; }
inline int Pick(int) { return 2; })");
  folder_.write(
      "tree/common/both.cpp",
      "#include \"both.h\"\nint Shared(int x) { return x * 10; }\nvoid Tile(Tiler& t) { t.plan.Go(); }");
  const std::string head =
      "#include \"both.h\"\nnamespace optiling {\nint Plan(Tiler& t) {\n#ifdef A\n  "
      "t.Go();\n#endif\n}\nREGISTER_TILING(A, Tiler)\n}\n";
  write_source(head + "#define JOINED(end) Pi##end", "Shared(kValue) + JOINED(ck)(0)");
  EXPECT_EQ(value(), 72);
  EXPECT_THAT(plugin().remarks, Contains(HasSubstr("only what inference uses is built")));
  write_source("int Closed();\nnamespace optiling { int Plan() { return Closed(); } }", "3");
  EXPECT_EQ(value(), 3);
  write_source(
      "#include \"kernel_operator.h\"\nusing namespace Closed::Kernels;\n__aicore__ void Run(GM_ADDR x) {}",
      "4");
  EXPECT_EQ(value(), 4);
  write_source(
      "static int Add(UINT32 (*tiling)(gert::TilingContext*)) { return 5; }\nstatic int added = "
      "Add(nullptr);",
      "added");
  EXPECT_EQ(value(), 5);
  write_source("#include \"tiling/tiling_api.h\"\nstatic int bytes = AscendC::GetGeluMinTmpSize(1);", "6");
  EXPECT_EQ(value(), 6);
  write_source("namespace optiling { Plan plan; }", "mistyped");
  EXPECT_THAT(failure().message, HasSubstr("'mistyped'"));
  write_source("static int Unused() { return mistyped; }", "3");
  EXPECT_THAT(failure().message, HasSubstr("'mistyped'"));
}

TEST_F(Build, HelpersJoinOnlyToDefineASymbol) {
  write_source("#include \"first.h\"\n#include \"tiling.h\"", "First()");
  folder_.write("tree/common/inc/first.h", "int First();");
  folder_.write("tree/common/src/first.cpp",
                "namespace far { int Second(int); }\nint First() { return far::Second(2); }");
  folder_.write("tree/common/inc/tiling.h", "");
  folder_.write("tree/common/inc/tiling.cpp", "#error not needed");
  folder_.write("tree/common/tests/stub.cpp", "namespace far { int Second(int) { return 0; } }");
  EXPECT_EQ(failure().kind, Aspect::link);
  EXPECT_THAT(failure().message, HasSubstr("far::Second(int)"));

  const fs::path helper =
      folder_.write("tree/other/any.cpp", "namespace far { int Second(int x) { return x * y; } }");
  EXPECT_EQ(failure().file, helper);
  folder_.write("tree/other/any.cpp", "namespace far { int Second(int x) { return x * 4; } }");
  EXPECT_EQ(value(), 8);
  EXPECT_THAT(plugin().inputs, Contains(helper));
}

TEST_F(Build, ABrokenPartNeverVanishes) {
  write_source("", "1");
  const fs::path broken = folder_.write("tree/math/a/op_host/a_def.cpp", "#error no good");
  op_.definitions = {broken};
  EXPECT_EQ(failure().file, broken);
  op_.proto_text = "REG_OP(A).OP_END_FACTORY_REG(A)";
  EXPECT_THAT(plugin().remarks, ElementsAre(HasSubstr("math/a/op_host/a_def.cpp:1: no good")));
  folder_.write("tree/math/a/op_host/a_def.cpp", "extern \"C\" int value() { return 2; }");
  EXPECT_THAT(plugin().remarks, ElementsAre(HasSubstr("duplicate symbol: value")));
  folder_.write("tree/math/a/op_host/a_def.cpp", "#error no good");
  op_.companions = {broken, folder_.write("tree/math/a/op_graph/sound.cpp", "int sound;"),
                    folder_.write("tree/math/a/op_graph/loose.cpp", "int Lost(); int n = Lost();")};
  const compile::Plugin built = plugin();
  ASSERT_EQ(built.omissions.size(), 2U);
  EXPECT_EQ(built.omissions[0].file, broken);
  EXPECT_THAT(built.omissions[1].message, AllOf(HasSubstr("loose.cpp is left out"), HasSubstr("Lost()")));
  EXPECT_THAT(built.inputs, Contains(op_.companions[1]));
  EXPECT_EQ(value(), 1);
}

TEST_F(Build, ACompilerThatNeverEndsIsStopped) {
  ASSERT_EQ(mkfifo((folder_ / "pipe.h").c_str(), 0600), 0);
  write_source("#include \"" + (folder_ / "pipe.h").string() + "\"");
  options_.compile_seconds = 1;
  EXPECT_THAT(failure().message, HasSubstr("stopped after 1 seconds"));
}

TEST_F(Build, ThreadsShareOneObject) {
  write_source("", "5");
  compile::Builder builder(open_index({.paths = {op_.source}}), options_);
  std::vector<fs::path> libraries(4);
  system::parallel_for(4, 4, [&](std::size_t i) {
    libraries[i] = std::get<compile::Plugin>(builder.build(op_, compile::Flavour::bench)).library;
  });
  EXPECT_THAT(libraries, testing::Each(plugin().library));
}

TEST_F(Build, CollectsWordsAndIntegersButNoMessages) {
  write_source(R"(#include "layouts.h"
#define MY_LOGE(...) 0
const char* words[] = {"BSND", "two words", "%d", "BSND"};  // "comment" 99
int check(const char*) { return 0; }
int checked = check("must be 2") + check("E89999");
double half = 0.5;)",
               R"(MY_LOGE("name", 98) + 576 + 0x10L + -3)");
  folder_.write("tree/common/layouts.h", "const char* far = \"TND\"; int size = 97;");
  op_.proto_file = folder_.write(
      "tree/p.h", "// \"other\"\nREG_OP(B).OP_END_FACTORY_REG(B)\n// \"half\" or 'quarter'\nREG_OP(A)");
  const compile::Plugin built = plugin();
  EXPECT_THAT(built.strings, ElementsAre("BSND", "two words", "C", "half", "quarter", "TND"));
  EXPECT_THAT(built.integers, ElementsAre(0, 576, 16, 3, -3));
}

TEST_F(Build, ARealOperatorIsInstrumentedAndHasLineTables) {
  write_source(R"(#include "register/op_impl_registry.h"
extern "C" ge::graphStatus Copy(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}
IMPL_OP_INFERSHAPE(A).InferShape(Copy);)",
               "1");
  op_.definitions = {folder_.write("tree/a_def.cpp", R"(#include "register/op_def_registry.h"
namespace ops {
struct A : OpDef {
  explicit A(const char* name) : OpDef(name) { Input("x").DataType({ge::DT_FLOAT}); }
};
OP_ADD(A);
})")};
  const compile::Plugin built = plugin(compile::Flavour::check);
  EXPECT_THAT(built.remarks, IsEmpty());
  EXPECT_THAT(system::read_bytes(built.library), HasSubstr("__wrap___sanitizer_cov_trace_pc_guard"));
  const std::string place =
      system::run({.arguments = {system::toolchain().symbolizer, "--obj=" + built.library.string(), "Copy"}})
          .output;
  // Symbolizers before LLVM 18 take no names.
  if (place.starts_with("Copy")) EXPECT_THAT(place, HasSubstr("math/a/op_host/a.cpp:2"));
}

}  // namespace
}  // namespace infercheck::tree
