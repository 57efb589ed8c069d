#include <gmock/gmock.h>

#include "../system/scratch_folder.h"
#include "core/error.h"
#include "tool/tree/tree.h"

namespace infercheck::tree {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

std::string shape_of(const std::string& op) { return "IMPL_OP_INFERSHAPE(" + op + ").InferShape(Infer);\n"; }
std::string dtype_of(const std::string& op) { return "IMPL_OP(" + op + ").InferDataType(Infer);\n"; }
std::string proto_of(const std::string& op) {
  return "REG_OP(" + op + ").INPUT(x, TensorType::ALL()).OP_END_FACTORY_REG(" + op + ")\n";
}
std::string def_of(const std::string& op, const std::string& body = "") {
  return "class " + op + " : public OpDef { " + op + "() { Input(\"x\");" + body + " } };\nOP_ADD(" + op +
         ");\n";
}

class Discover : public testing::Test {
 protected:
  Tree search(const std::string& path = "", const std::vector<std::string>& excludes = {}) const {
    return discover({.paths = {folder_ / path}, .excludes = excludes});
  }

  /// One line for each operator: its name, then its source, companions, definitions and proto.
  std::vector<std::string> found(const std::string& path = "",
                                 const std::vector<std::string>& excludes = {}) const {
    std::vector<std::string> lines;
    for (const Operator& op : search(path, excludes).operators) {
      std::string line = op.name;
      const auto add = [&](const fs::path& file) {
        line += " " + file.lexically_relative(folder_.path()).string();
      };
      add(op.source);
      for (const fs::path& file : op.companions) add(file);
      for (const fs::path& file : op.definitions) add(file);
      if (!op.proto_file.empty()) add(op.proto_file);
      lines.push_back(line);
    }
    return lines;
  }

  ScratchFolder folder_;
};

TEST_F(Discover, ReadsEveryStyleOfRegistration) {
  folder_.write("a.cpp",
                shape_of("A") + "IMPL_OP (B)\n  .InputsDataDependency({0})\n  .InferShape([] { a; });");
  folder_.write("c.cc", def_of("C", "this->SetInferShape(ge::Infer);") + def_of("NoShape"));
  folder_.write("tiling.cpp", "IMPL_OP(A).Tiling(Tile(InferShape));\nIMPL_OP_OPTILING(A).Tiling(Tile);");
  folder_.write("range.cpp", "IMPL_OP(A).InferShapeRange(Infer);");
  EXPECT_THAT(found(), ElementsAre("A a.cpp range.cpp", "B a.cpp", "C c.cc"));
  EXPECT_EQ(search().operators[1].line, 2);
}

TEST_F(Discover, IgnoresCommentsStringsAndDisabledCode) {
  folder_.write("a.cpp", "\xEF\xBB\xBF// \xD6\xD0 " + shape_of("A") + "/*" + shape_of("B") +
                             "*/\r\n#if 0\r\n" + shape_of("C") +
                             "#endif\r\nauto s = \"IMPL_OP(D).InferShape(f);\";\r\n" + shape_of("E"));
  EXPECT_THAT(found(), ElementsAre("E a.cpp"));
  EXPECT_EQ(search().operators[0].line, 8);
}

TEST_F(Discover, ExpandsTheTreesOwnMacros) {
  folder_.write("a.cpp", R"(#define UNARY(op, ...) \
    IMPL_OP_INFERSHAPE(op).InferShape(__VA_ARGS__)
#define BOTH(op) UNARY(op, f); UNARY(op ## Grad, g)
#define LOOP LOOP
#define EACH(X) X(Cos, f);
BOTH(Sin); LOOP
EACH(UNARY)
)");
  EXPECT_THAT(found(), ElementsAre("Cos a.cpp", "Sin a.cpp", "SinGrad a.cpp"));
  EXPECT_EQ(search().operators[2].line, 6);
}

TEST_F(Discover, OneFolderOrFileGetsWhatTheWholeTreeGives) {
  folder_.write("infercheck.toml", "");
  folder_.write("math/a/op_host/a.cpp", shape_of("A"));
  folder_.write("math/a/a.cases", "");
  folder_.write("math/b/b.cases", "");
  folder_.write("math/b/op_host/a_def.cpp", def_of("A"));
  folder_.write("common/dtypes.cpp", dtype_of("A"));
  folder_.write("common/inc/all.h", proto_of("Other") + proto_of("A"));
  for (const char* path : {"", "math/a", "math/a/op_host/a.cpp", "math/b"}) {
    EXPECT_THAT(
        found(path),
        ElementsAre("A math/a/op_host/a.cpp common/dtypes.cpp math/b/op_host/a_def.cpp common/inc/all.h"))
        << path;
    EXPECT_EQ(search(path).root, folder_.path());
  }
  EXPECT_THAT(search("math/a/op_host/a.cpp").case_files, ElementsAre(folder_ / "math/a/a.cases"));
}

TEST_F(Discover, NamesakesKeepTheirOwnParts) {
  folder_.write(".git", "");
  folder_.write("a/op_host/a.cpp", shape_of("A"));
  folder_.write("a/op_graph/a_infer.cpp", dtype_of("A"));
  folder_.write("a/op_graph/a_proto.h", proto_of("A"));
  folder_.write("new/a/op_host/a_infer.cpp", shape_of("A"));
  folder_.write("new/a/op_host/a_def.cpp", def_of("A"));
  folder_.write("old/a/op_host/a_infer.cpp", shape_of("A"));
  EXPECT_THAT(found(), ElementsAre("A a/op_host/a.cpp a/op_graph/a_infer.cpp a/op_graph/a_proto.h",
                                   "A new/a/op_host/a_infer.cpp new/a/op_host/a_def.cpp",
                                   "A old/a/op_host/a_infer.cpp a/op_graph/a_proto.h"));
  EXPECT_THAT(found("new"), ElementsAre(found()[1]));
}

TEST_F(Discover, ManyCopiesEachKeepTheirOwnAndShareWhatIsCommon) {
  folder_.write("common/protos.h", proto_of("A"));
  std::vector<std::string> expected;
  for (int copy = 10; copy < 50; ++copy) {
    const std::string host = std::to_string(copy) + "/op_host/";
    folder_.write(host + "a.cpp", shape_of("A"));
    folder_.write(host + "a_def.cpp", def_of("A"));
    expected.push_back(
        std::string("A ").append(host).append("a.cpp ").append(host).append("a_def.cpp common/protos.h"));
  }
  EXPECT_EQ(found(), expected);
}

TEST_F(Discover, TestsGiveNoOperatorAndOnlyALastSignature) {
  folder_.write("tests/tree/a/op_host/a.cpp", shape_of("A") + shape_of("B"));
  folder_.write("tests/tree/a/tests/ut/stub.cpp",
                shape_of("Fake") + dtype_of("A") + proto_of("A") + proto_of("B"));
  folder_.write("tests/tree/a/check.cpp", "#include <gtest/gtest.h>\nTEST(A, B) {}\n" + shape_of("Fake"));
  folder_.write("tests/tree/far/away/a.h", proto_of("A"));
  EXPECT_THAT(found("tests/tree"),
              ElementsAre("A tests/tree/a/op_host/a.cpp tests/tree/far/away/a.h",
                          "B tests/tree/a/op_host/a.cpp tests/tree/a/tests/ut/stub.cpp"));
}

TEST_F(Discover, BorrowsNothingFromOutsideTheRoot) {
  folder_.write("a/op_host/a.cpp", shape_of("A"));
  folder_.write("common/protos.h", proto_of("A"));
  for (const char* path : {"a", "a/op_host", "a/op_host/a.cpp"}) {
    EXPECT_THAT(found(path), ElementsAre("A a/op_host/a.cpp"));
    EXPECT_EQ(search(path).root, folder_ / "a");
  }
  folder_.write(".git", "");
  EXPECT_THAT(found("a"), ElementsAre("A a/op_host/a.cpp common/protos.h"));
}

TEST_F(Discover, AccountsForWhatHasNoShapeFunction) {
  folder_.write(".git", "");
  folder_.write(
      "a/op_host/a.cpp",
      shape_of("A") + "graphStatus Lost(InferDataTypeContext*) {}\ngraphStatus Lent(InferShapeContext*) {}");
  folder_.write("a/op_graph/a.cpp", "graphStatus Lent(InferShapeContext*);\n" + dtype_of("A"));
  folder_.write("b/op_graph/b.cpp", dtype_of("B"));
  folder_.write("c/op_host/c_def.cpp", def_of("C", "Output(\"y\").Follow(\"x\");"));
  folder_.write("d/op_host/d_def.cpp", def_of("D", "Output(\"y\").Follow(\"x\", FollowType::DTYPE);"));
  folder_.write("d/op_graph/d_proto.h", proto_of("D"));
  folder_.write("new/a/op_host/a_def.cpp", def_of("A"));
  folder_.write("a/op_host/a_def.cpp", def_of("A"));
  folder_.write("common/all_protos.h", proto_of("A") + proto_of("E"));
  EXPECT_THAT(found(), ElementsAre(testing::StartsWith("A "), "B b/op_graph/b.cpp", "C c/op_host/c_def.cpp"));
  std::vector<std::string> causes;
  for (const Unchecked& it : search().unchecked) causes.push_back(it.name + ": " + it.cause);
  EXPECT_THAT(causes, ElementsAre("A: no shape or dtype function", "B: only a dtype function",
                                  "D: no shape or dtype function", "E: no shape or dtype function",
                                  "Lost: function never registered"));
  EXPECT_THAT(search("a/op_graph").unchecked, IsEmpty());
}

TEST_F(Discover, SkipsHiddenAndBuildFoldersAndSurvivesLoops) {
  folder_.write("tree/a/a.cpp", shape_of("A"));
  folder_.write("tree/.backup/a.cpp", shape_of("A"));
  folder_.write("tree/a/CMakeCache.txt", "");
  folder_.write("tree/out/CMakeCache.txt", "");
  folder_.write("tree/out/CMakeFiles/log", "");
  folder_.write("tree/out/a.cpp", shape_of("A"));
  folder_.write("elsewhere/b.cpp", shape_of("B"));
  fs::create_symlink("..", folder_ / "tree/a/up");
  fs::create_symlink("self", folder_ / "tree/self");
  fs::create_symlink("../elsewhere", folder_ / "tree/linked");
  fs::create_symlink(".", folder_ / "elsewhere/again");
  EXPECT_THAT(found("tree"), ElementsAre("A tree/a/a.cpp", "B tree/linked/b.cpp"));
}

TEST_F(Discover, ExcludesHideOperatorsAndCases) {
  folder_.write("a/a.cpp", shape_of("A"));
  folder_.write("new/b/b.cpp", shape_of("B"));
  folder_.write("new/b/b.cases", "");
  for (const char* glob : {"new", "new/", "./new", "new/**", "**/new/**", "*/b"}) {
    EXPECT_THAT(found("", {glob}), ElementsAre("A a/a.cpp")) << glob;
    EXPECT_THAT(search("", {glob}).case_files, IsEmpty()) << glob;
  }
}

TEST_F(Discover, AMissingPathIsAnError) {
  EXPECT_THAT([&] { search("gone"); }, ThrowsMessage<Error>(HasSubstr("gone: No such file")));
}

}  // namespace
}  // namespace infercheck::tree
