#include <gmock/gmock.h>

#include "../system/scratch_folder.h"
#include "tool/compile/builder.h"

namespace infercheck::tree {
namespace {

class Change : public testing::Test {
 protected:
  Change() {
    folder_.write("infercheck.toml", "");
    add_operator("Abs", "#include \"outer.h\"\nint n = Twice(1);");
    add_operator("Neg",
                 "namespace far { struct Rule { int Apply() const; }; }\nint n = far::Rule().Apply();");
    add_operator("Exp", "");
    folder_.write("common/inc/outer.h", "#include \"inner.h\"\nint Twice(int);\nint Unused();");
    folder_.write("common/inc/inner.h", "");
    folder_.write("common/src/outer.cpp", "#include \"deep.h\"\nint Twice(int x) { return x + x; }");
    folder_.write("common/deep.h", "");
    folder_.write("far/rules.cpp", "namespace far { int Rule::Apply() const { return 1; } }");
    folder_.write("far/other.cpp", "int Other::Apply() const { return 1; }");
    folder_.write("common/all_proto.h", "REG_OP(Exp).OP_END_FACTORY_REG(Exp)");
  }

  void add_operator(const std::string& name, const std::string& head) const {
    folder_.write(name + "/op_host/shape.cpp", head + "\nIMPL_OP(" + name + ").InferShape(F);");
    if (name != "Exp")
      folder_.write(name + "/op_graph/p.h", "REG_OP(" + name + ").OP_END_FACTORY_REG(" + name + ")");
  }

  std::string reached_by(const std::string& file) const {
    const Tree tree = discover({.paths = {folder_.path()}});
    compile::Builder builder(tree.index, {.cache_dir = folder_ / ".cache"});
    std::string names;
    for (const Operator& op : tree.operators)
      names += builder.may_depend_on(tree, op, {folder_ / file}) ? op.name : "";
    return names;
  }

  std::string reached_by_deleting(const std::string& file) const {
    fs::remove(folder_ / file);
    return reached_by(file);
  }

  ScratchFolder folder_;
};

TEST_F(Change, AnEditInAnOperatorOrAHeaderReachesOnlyItsUsers) {
  EXPECT_EQ(reached_by("Exp/op_host/shape.cpp"), "Exp");
  EXPECT_EQ(reached_by("Exp/op_kernel/kernel.cpp"), "Exp");
  EXPECT_EQ(reached_by("common/inc/inner.h"), "Abs");
  EXPECT_EQ(reached_by("Abs/README.md"), "");
  EXPECT_EQ(reached_by("tests/helper.cpp"), "");
}

TEST_F(Change, SharedCodeThatMayBeAnyonesHelperReachesAll) {
  for (const char* file : {"common/src/outer.cpp", "common/deep.h", "far/rules.cpp", "common/all_proto.h"})
    EXPECT_EQ(reached_by(file), "AbsExpNeg") << file;
}

TEST_F(Change, AnotherOperatorsSourceReachesThoseThatBorrowFromIt) {
  folder_.write("Exp/op_host/lent.h", "");
  folder_.write("Exp/op_host/body.cpp", "int Unrelated() { return 1; }");
  add_operator("Abs", "#include \"lent.h\"");
  EXPECT_EQ(reached_by("Exp/op_host/body.cpp"), "AbsExp");
  folder_.write("Exp/op_host/body.cpp", "namespace far { int Rule::Apply() const { return 1; } }");
  EXPECT_EQ(reached_by("Exp/op_host/body.cpp"), "AbsExpNeg");
}

TEST_F(Change, ANameReachesOnlyThoseThatCouldTakeItFromAnotherSource) {
  add_operator("Abs",
               "extern const int kLimit;\nstruct Own { void Init(); };\nstatic int Check(int);\nint F() { "
               "int Lent(int); return Lent(1); }");
  const auto reached_by_code = [&](const std::string& code) {
    folder_.write("Exp/op_host/body.cpp", code);
    return reached_by("Exp/op_host/body.cpp");
  };
  EXPECT_EQ(reached_by_code("void Other::Init() {}\nint Check(int) {}\nstatic int Lent(int) {}"), "Exp");
  for (const char* code : {"extern const int kLimit = 8;", "void Own::Init() {}", "int Lent(int) {}"})
    EXPECT_EQ(reached_by_code(code), "AbsExp") << code;
}

TEST_F(Change, AnOpHostFolderDoesNotHideSharedCode) {
  folder_.write("common/src/op_host/util.cpp", "");
  EXPECT_EQ(reached_by("common/src/op_host/util.cpp"), "AbsExpNeg");
  folder_.write("utils/op_host/math.cpp", "int Twice(int x) { return 2 * x; }");
  EXPECT_EQ(reached_by("utils/op_host/math.cpp"), "Abs");
}

TEST_F(Change, WhatIsGoneStillCounts) {
  EXPECT_EQ(reached_by_deleting("Abs/op_graph/p.h"), "Abs");
  EXPECT_THAT(reached_by_deleting("common/inc/inner.h"), testing::HasSubstr("Abs"));
  EXPECT_THAT(reached_by_deleting("common/all_proto.h"), testing::HasSubstr("Exp"));
  EXPECT_THAT(reached_by_deleting("common/src/outer.cpp"), testing::HasSubstr("Abs"));
}

TEST_F(Change, AComputedIncludeMayMeanAnyHeader) {
  add_operator("Exp", "#include NAME");
  EXPECT_EQ(reached_by("common/inc/inner.h"), "AbsExp");
}

}  // namespace
}  // namespace infercheck::tree
