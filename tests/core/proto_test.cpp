#include "core/cxx/proto.h"

#include <gtest/gtest.h>

#include "core/cxx/source.h"
#include "core/error.h"
#include "core/text/print.h"

namespace infercheck {
namespace {

Signature proto_with(const std::string& clauses) {
  return parse_proto("REG_OP(A)" + clauses + ".OP_END_FACTORY_REG(A)");
}

DTypeSet declared_dtypes(const std::string& code, const std::string& more = "") {
  return proto_with(".INPUT(x, " + code + ")" + more).inputs[0].dtypes;
}

std::string declared_default(const std::string& type_and_value) {
  const AttributeSpec spec = proto_with(".ATTR(a, " + type_and_value + ")").attributes[0];
  return spec.default_value ? to_text(*spec.default_value, spec.type) : "required";
}

std::string proto_error(const std::string& text) {
  try {
    return to_text(parse_proto(text));
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(CppSource, BlanksCommentsInPlace) {
  EXPECT_EQ(blank_comments("a/*b\r\nc*/d // e\\\nf\ng/h /* i"), "a   \r\n   d      \n \ng/h     ");
  for (const char* code : {R"("// \" /*")", "'\"' \"//\"", "R\"x()\" //\n/*)x\"", "u8'/' / 2"}) {
    EXPECT_EQ(blank_comments(code), code);
  }
  EXPECT_EQ(blank_comments("1'000 // it's\n0xa'b'c // x"), "1'000        \n0xa'b'c     ");
  EXPECT_EQ(blank_comments("#error can't\n// x"), "#error can't\n    ");
  EXPECT_EQ(blank_comments_and_literals(R"(f("a(b", 'c') // d)"), R"(f("   ", ' ')     )");
}

TEST(CppSource, BlanksDisabledBranches) {
  EXPECT_EQ(blank_comments("#if 0\na\n#if B\nb\n#else\n#endif\n# else\nc\n#endif\nd"),
            "#if 0\n \n     \n \n     \n      \n# else\nc\n#endif\nd");
  EXPECT_EQ(blank_comments("#if 1\na\n#else\nb\n#endif\n"), "#if 1\na\n#else\n \n#endif\n");
  EXPECT_EQ(blank_comments("#if 0 || A\na\n#endif"), "#if 0 || A\na\n#endif");
  EXPECT_EQ(blank_comments("/*\n#if 0\n*/a"), "  \n     \n  a");
}

TEST(CppSource, FindsNamesBracketsAndLines) {
  EXPECT_EQ(find_identifier("XA A_ A", "A"), 6);
  EXPECT_EQ(find_closing_bracket(R"x(f(a, ")", {b}) c))x", 1), 13);
  EXPECT_EQ(find_closing_bracket("(a", 0), std::string_view::npos);
  EXPECT_EQ(split_arguments(R"( a, {b, c} ,",", )"),
            (std::vector<std::string_view>{"a", "{b, c}", R"(",")"}));
  EXPECT_EQ(line_at("a\r\nb\rc\nd", 7), 4);
}

TEST(Proto, FindsOnlyLiveDeclarations) {
  const std::vector<ProtoText> protos = find_protos(R"x(// REG_OP(Commented)
#define REG_OP(x) class x
#define TYPES DT_INT8, \
              MORE
#define MORE DT_INT16
const char* text = "REG_OP(Quoted)";
REG_OP(First) /* one */
    .INPUT(x, TensorType({TYPES})) // ) two
    .GRAPH(body).DYNAMIC_GRAPH(branches)
#if 0
    .INPUT(dropped, "T")
#endif
    .ATTR(url, String, "a://TYPES")
    .OP_END_FACTORY_REG(First);
#if 0
REG_OP(Disabled).OP_END_FACTORY_REG(Disabled)
#endif
REG_OP( Second ).DYNAMIC_OUTPUT(y, "T").OP_END_FACTORY_REG(Second))x");
  ASSERT_EQ(protos.size(), 2);
  EXPECT_EQ(protos[0].line, 7);
  EXPECT_EQ(protos[1].line, 18);
  EXPECT_EQ(protos[1].op, "Second");
  EXPECT_EQ(proto_error(protos[0].text), R"(First(x, url: string = "a://TYPES") -> ())");
  EXPECT_EQ(parse_proto(protos[0].text).inputs[0].dtypes, (DTypeSet{DType::int8, DType::int16}));
  EXPECT_EQ(proto_error(protos[1].text), "Second() -> y: dynamic");
}

TEST(Proto, ReadsEverySpellingOfADTypeSet) {
  for (const char* code : {"TensorType({DT_INT32, ge::DT_INT64})", "TensorType::IndexNumberType()",
                           "TensorType(IndexNumberType)", "TensorType::({DT_INT32, DT_INT64})",
                           "TensorType{(DT_INT32, DT_INT64)}", "\"T\""}) {
    EXPECT_EQ(declared_dtypes(code, ".DATATYPE(T, TensorType({IndexNumberType}))"),
              (DTypeSet{DType::int32, DType::int64}))
        << code;
  }
  EXPECT_EQ(declared_dtypes("TensorType({TensorType::BasicType(), DT_BOOL})").size(), 21);
  EXPECT_EQ(
      declared_dtypes(
          "\"C\"",
          R"(.DATATYPE(A, TensorType({DT_INT8})).DATATYPE(B, TensorType({DT_UINT8})).DATATYPE(C, Promote({"A", "B"})))"),
      (DTypeSet{DType::int8, DType::uint8, DType::int16}));
  EXPECT_TRUE(declared_dtypes("TensorType({DT_INT8, DI_UINT16})").empty());
  EXPECT_TRUE(declared_dtypes("\"T\"", ".DATATYPE(T, Promote({\"T\"}))").empty());
}

TEST(Proto, EvaluatesDefaults) {
  for (const auto& [code, value] : std::initializer_list<std::pair<const char*, const char*>>{
           {"Int, -0x10LL", "-16"},
           {"Int, 1'000 + 010 * (7 / 2)", "1024"},
           {"Int, (1 << 4) - 1", "15"},
           {"Int, static_cast<int64_t>(ge::DataType::DT_INT4)", "29"},
           {"Int, (int)FORMAT_NHWC", "1"},
           {"Int, INT_MAX", "2147483647"},
           {"Int, std::numeric_limits<int64_t>::max()", "9223372036854775807"},
           {"Int, {}", "0"},
           {"Float, 1e-5f", "1e-05"},
           {"Float, -1.f / 4", "-0.25"},
           {"Float, 1 / 2", "0.0"},
           {"Bool, true", "true"},
           {R"x(String, "a,)" "b\"")x", R"x("a,)b\"")x"},
           {"Type, DT_BF16", "bfloat16"},
           {"Tensor, Tensor()", "float32[]"},
           {"ListInt, {1, -1,}", "[1,-1]"},
           {"ListString, {\"a\", \"\"}", R"(["a",""])"},
           {"ListListInt, {{1}, {}, {2, 3}}", "[[1],[],[2,3]]"},
           {"Int, kSomewhereElse", "required"},
           {"Int, INT64_MAX + 1", "required"},
           {"Int, 1 / 0", "required"},
           {"Int, 0.5", "required"},
           {"String, 3", "required"},
           {"ListInt, {1, kTwo}", "required"},
       }) {
    EXPECT_EQ(declared_default(code), value) << code;
  }
}

TEST(Proto, NamesTheClauseThatCannotBeRead) {
  EXPECT_EQ(proto_error("REG_OP(A).IMPUT(x, \"T\").OP_END_FACTORY_REG(A)"),
            "REG_OP(A): cannot read 'IMPUT(x, \"T\")': unknown clause");
  EXPECT_EQ(proto_error("REG_OP(A).REQUIRED_ATTR(a, Bytes).OP_END_FACTORY_REG(A)"),
            "REG_OP(A): cannot read 'REQUIRED_ATTR(a, Bytes)': the attribute's type is not supported");
  EXPECT_EQ(proto_error("REG_OP(A).INPUT(x, \"T\")"),
            "REG_OP(A): cannot read 'INPUT(x, \"T\")': no OP_END_FACTORY_REG follows");
  EXPECT_EQ(proto_error("REG_OP(A)\n#ifdef B\n"),
            "REG_OP(A): cannot read '#ifdef B': a declaration cannot depend on the preprocessor");
}

}  // namespace
}  // namespace infercheck
