#include <gtest/gtest.h>

#include <string>

#include "core/text/case_file.h"
#include "core/text/escape.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "sample_signatures.h"

namespace infercheck {
namespace {

/// The line as it is printed back, or its error.
std::string reprinted(const std::string& line, const Signature& signature = ports_signature()) {
  try {
    const ParsedCase parsed = parse_case(line, signature);
    return to_text(signature, parsed.call) +
           (parsed.expectation ? " -> " + to_text(*parsed.expectation) : "");
  } catch (const TextError& error) {
    return locate({}, error);
  }
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string out;
  for (std::size_t i = 0; i < times; ++i) out += text;
  return out;
}

struct Reading {
  const char* line;
  const char* result;
};

TEST(CaseText, FillsEveryField) {
  const ParsedCase parsed = parse_case(
      "Op(bias=int32[2]{7,-8}, x=bf16[2..8,3,-1]@NCHW, out.parts=3, out.y=int8@NHWC) on Ascend950 with "
      "log=debug",
      ports_signature());
  Case expected;
  expected.inputs = {{Tensor{.dtype = DType::bfloat16,
                             .format = Format::nchw,
                             .shape = {-1, 3, -1},
                             .ranges = {{2, 8}, {3, 3}, {0, -1}}}},
                     {Tensor{.dtype = DType::int32, .shape = {2}, .constant = true, .ints = {7, -8}}}};
  expected.attributes = {Attribute{.ints = {-1}}, Attribute{.strings = {"pertoken"}}};
  expected.outputs = {{.dtype = DType::int8, .format = Format::nhwc}, {.count = 3}};
  expected.chip = "Ascend950";
  expected.debug_log = true;
  EXPECT_EQ(parsed.call, expected);
  EXPECT_FALSE(parsed.expectation);
}

TEST(CaseText, CanonicalLinesPrintAsTyped) {
  for (const char* line : {
           "Op(x=float16[-2]) -> reject",
           "Op(x=int64[]{0}, bias=bool[2]{true,false}, axis=-9223372036854775808) -> [], _, int4[1..,2..8]",
           "Op(x=float32[5]{0.1,-2.0,1e-07,nan,-inf}@FRACTAL_NZ, bias=int8[0,9]{})",
           R"(Op(x=dtype(99)[1]@format(77), quant_mode="a\"#\\\n\x1b é") on Ascend910_93)",
           "Op(x=string[1], out.y=@ND, out.parts=0, out.parts=float32) -> ()",
           "Op(x=float16[1]) -> [4,16,-2], float16[rank 26]",
       }) {
    EXPECT_EQ(reprinted(line), line);
  }
}

TEST(CaseText, ReadsWhatPeopleType) {
  for (const auto& [line, result] : std::initializer_list<Reading>{
           {" Op (\taxis = +1 ,x = DT_FLOAT [ 2 , 3 , ] @ nchw , )->[ 2 ] , # why\r\n",
            "Op(x=float32[2,3]@NCHW, axis=1) -> [2]"},
           {"\ufeffOp(x=fp16[1],\u00a0quant_mode=\u201chalf\u201d)\u3000",
            R"(Op(x=float16[1], quant_mode="half"))"},
           {"Op(x=half[1], bias=None, axis=None, quant_mode='pertoken')", "Op(x=float16[1])"},
           {"Op(x=bool[2]{True,0}, quant_mode=mx, axis=ge::DT_INT4)",
            R"(Op(x=bool[2]{true,false}, axis=29, quant_mode="mx"))"},
           {"Op(x=int8[1]) with log=debug on Ascend910B4-1->(_, [1]), [2]",
            R"(Op(x=int8[1]) on "Ascend910B4-1" with log=debug -> _, [1], [2])"},
           {"Op(x=int8[1]) -> reject: rank is \"1", "Op(x=int8[1]) -> reject"},
       }) {
    EXPECT_EQ(reprinted(line), result);
  }
  EXPECT_EQ(reprinted("Cat(N=1, x=int8[1])", dynamic_signature()), "Cat(x=(int8[1]), N=1)");
  EXPECT_EQ(reprinted("Cat(N=0, x=( ))", dynamic_signature()), "Cat(x=(), N=0)");
}

TEST(CaseText, SharedNamesGoByFormThenOrder) {
  EXPECT_EQ(
      reprinted(
          "All(size=2, axes=(1,2), type=int8, size=int8[2], axes=int8[3], value=int8[4], value=int8[5], "
          "scales=[], out=int8[1], out.out=int8)",
          crowded_signature()),
      "All(out=int8[1], value=int8[4], size=int8[2], axes=(int8[3]), twice=None, size=2, flag=false, "
      "type=int8, "
      "value=int8[5], axes=[1,2], scales=[], out.out=int8)");
}

TEST(CaseText, ErrorsGiveColumnAndCause) {
  for (const auto& [line, result] : std::initializer_list<Reading>{
           {"", "column 1: expected an operator's name, found the end of the line"},
           {"Other(x=int8[1])", "column 1: expected a case of Op, found 'Other'"},
           {"Op(axis=1)", "column 10: missing input 'x'"},
           {"Op(x=None)", "column 6: input 'x' is required"},
           {"Op(int8[1])", "column 4: expected NAME=VALUE (as in x=float16[2,3]), found 'int8'"},
           {"Op(x=[1])", "column 6: expected a tensor such as float16[2,3], found '['"},
           {"Op(x=(int8[1]))", "column 6: input 'x' takes one tensor, not a list"},
           {"Op(x=int8[1], x=int8[1])", "column 15: 'x' is given twice"},
           {"Op(axis=1, axis=1)", "column 12: 'axis' is given twice"},
           {"Op(quant=1)", "column 4: Op has no input or attribute 'quant'; did you mean 'quant_mode'?"},
           {"Op(y=1)", "column 4: Op has no input or attribute 'y'; did you mean 'out.y'?"},
           {"Op(out.prats=1)", "column 4: Op has no output 'prats'; did you mean 'parts'?"},
           {"Op(out.y=2)", "column 10: output 'y' is not dynamic, so it takes no count"},
           {"Op(out.parts=-1)", "column 14: a count runs from 0 to 4096"},
           {"Op(out.y=int8, out.y=int8)", "column 16: 'out.y' is given twice"},
           {"Op(x=flaot16[1])", "column 6: unknown dtype 'flaot16'; did you mean 'float16'?"},
           {"Op(x=int8[1]@NCWH)", "column 14: unknown format 'NCWH'; did you mean 'NCHW'?"},
           {"Op(x=int8[-3])", "column 11: -3 is not a dim; -1 is an unknown dim and [-2] an unknown rank"},
           {"Op(x=int8[1,-2])", "column 13: -2 means an unknown rank, so it stands alone, as [-2]"},
           {"Op(x=int8[-2,1])", "column 14: -2 means an unknown rank, so it stands alone, as [-2]"},
           {"Op(x=int8[1.5])", "column 11: expected a dim (a size, -1 or a range such as 2..8), found '1.5'"},
           {"Op(x=int8[1,,2])", "column 13: expected a dim (a size, -1 or a range such as 2..8), found ','"},
           {"Op(x=int8[1 2])", "column 13: expected ',' or ']', found '2'"},
           {"Op(x=int8[8..2])", "column 11: the range ends before it starts"},
           {"Op(x=int8[-1..2])", "column 11: a range cannot start below 0"},
           {"Op(x=int8[9223372036854775808])", "column 11: '9223372036854775808' does not fit in 64 bits"},
           {"Op(x=int8[2]{1})", "column 13: a constant of shape [2] needs 2 values, not 1"},
           {"Op(x=int8[-1]{1})", "column 14: a constant needs a static shape, not [-1]"},
           {"Op(x=int8[]{128})", "column 13: 128 does not fit in int8"},
           {"Op(x=int8[]{0.5})", "column 13: expected an integer, found '0.5'"},
           {"Op(x=bool[]{2})", "column 13: expected true or false, found '2'"},
           {"Op(x=int4[]{1})", "column 12: a tensor of int4 cannot be a constant"},
           {"Op(quant_mode=\"a)", "column 15: the string has no closing quote"},
           {R"(Op(quant_mode="\q"))", R"(column 16: unknown escape; write \\, \", \n, \r, \t or \xNN)"},
           {"Op(quant_mode=\"é\"，x=int8[1])", "column 18: expected ',' or ')', found '，'"},
           {"Op(x=int8[1]", "column 13: expected ',' or ')', found the end of the line"},
           {"Op(x=int8[1]) \x1b",
            R"(column 15: expected 'on', 'with', '->' or the end of the line, found '\x1b')"},
           {"Op(x=int8[1]) on a on b", "column 20: the chip is given twice"},
           {"Op(x=int8[1]) with log=info",
            "column 24: expected 'log=debug', 'runs=N', 'tiling=graph', 'tiling=aclnn' or 'deterministic', "
            "found 'info'"},
           {"Op(x=int8[1]) -> rejected",
            "column 18: expected 'reject', '_' or an output such as float16[2,3], found 'rejected'"},
           {"Op(x=int8[1]) -> [1] [2]", "column 22: expected ',' or the end of the line, found '['"},
           {"Op(x=int8[1]) -> [rank 2]",
            "column 24: [rank N] stands for a rank above 25; write out the dims"},
       }) {
    EXPECT_EQ(reprinted(line), result) << line;
  }
  EXPECT_EQ(reprinted("Cat(x=())", dynamic_signature()),
            "column 9: missing attribute 'N', which has no default");
  EXPECT_EQ(reprinted("Cat(N=1)", dynamic_signature()), "column 8: missing input 'x'; an empty list is ()");
}

TEST(CaseText, LimitsAreInclusive) {
  const auto ranked = [](std::size_t rank) { return "Op(x=int8[" + repeated("1,", rank) + "])"; };
  EXPECT_EQ(parse_case(ranked(kMaxRank), ports_signature()).call.inputs[0][0].shape.rank(), kMaxRank);
  EXPECT_EQ(reprinted(ranked(kMaxRank + 1)), "column 61: too many dims; the limit is 25");

  const auto listed = [](std::size_t count) { return "Cat(N=1,x=(" + repeated("int8[],", count) + "))"; };
  EXPECT_EQ(parse_case(listed(kMaxInstances), dynamic_signature()).call.inputs[0].size(), kMaxInstances);
  EXPECT_EQ(reprinted(listed(kMaxInstances + 1), dynamic_signature()),
            "column 28684: too many instances; the limit is 4096");

  const std::string values = repeated("1,", kMaxValues);
  EXPECT_EQ(parse_attribute("[" + values + "]", AttributeType::integer_list).ints.size(), kMaxValues);
  EXPECT_THROW(parse_attribute("[" + values + "1]", AttributeType::integer_list), TextError);
  EXPECT_EQ(reprinted("Op(x=int8[65537]{" + values + "1})"),
            "column 131090: too many values; the limit is 65536");
}

TEST(CaseText, NamesTheOperator) {
  EXPECT_EQ(parse_operator_name("  Conv2DV2 (x=..."), "Conv2DV2");
  EXPECT_THROW(parse_operator_name("just words"), TextError);
}

TEST(CaseText, PrintsOutcomesOnOneLine) {
  EXPECT_EQ(to_text(Outcome{}), "reject: no message logged");
  EXPECT_EQ(to_text(Outcome{.reason = " bad\nrank \x1b[2J\n"}), R"(reject: bad\nrank \x1b[2J)");
  EXPECT_EQ(to_text(Outcome{.status = Status::crashed, .reason = "hang"}), "crash: hang");
  EXPECT_EQ(
      to_text(Outcome{Status::accepted, {{.shape = {2, -7}}, {.dtype = DType::float16, .excess_rank = 30}}}),
      "[2,-7], float16[rank 30]");
}

TEST(CaseText, PrintsSignatures) {
  EXPECT_EQ(to_text(ports_signature()),
            R"(Op(x, bias: optional, axis: int = -1, quant_mode: string = "pertoken") -> y, parts: dynamic)");
}

TEST(CaseFile, SkipsCommentsAndCountsAnyLineEnding) {
  std::string found;
  for (const CaseLine& line :
       split_case_file("a.cases", "\ufeffA()\r\n\r\n  # no\r B() # yes\n\u00a0\nC()")) {
    found += locate(line, TextError(4, line.text)) + ";";
  }
  EXPECT_EQ(found, "a.cases:1:4: A();a.cases:4:4:  B() # yes;a.cases:6:4: C();");
}

TEST(Escape, KeepsTextAndDisarmsTheRest) {
  EXPECT_EQ(escape_controls("形状 é \\ 🙂"), "形状 é \\ 🙂");
  EXPECT_EQ(escape_controls("\x7f \xc2\x9b \xe2\x80\xae\xe2\x80\xac \xc0\xaf \xed\xa0\x80 \xe5"),
            R"(\x7f \xc2\x9b \xe2\x80\xae\xe2\x80\xac \xc0\xaf \xed\xa0\x80 \xe5)");
}

bool answer_meets(const std::string& answer, const std::string& expected, decltype(meets) judge = meets) {
  const auto read = [](const std::string& text) {
    return *parse_case("Op(x=int8[]) -> " + text, ports_signature()).expectation;
  };
  const Expectation given = read(answer);
  Outcome outcome{given.reject ? Status::rejected : Status::accepted};
  for (const std::optional<Output>& output : given.outputs) outcome.outputs.push_back(*output);
  return judge(outcome, read(expected));
}

TEST(Expectation, ComparesWhatBothSidesHave) {
  EXPECT_TRUE(answer_meets("reject", "reject"));
  EXPECT_TRUE(answer_meets("int8[2], int8[3]", "[2], _"));
  EXPECT_TRUE(answer_meets("[-1]", "int8[2..8]"));
  EXPECT_TRUE(answer_meets("[2..8,1..4]", "[2..8,-1]"));
  EXPECT_FALSE(answer_meets("[2..9]", "[2..8]"));
  EXPECT_FALSE(answer_meets("[-1]", "[2]"));
  EXPECT_FALSE(answer_meets("int8[2]", "int16[2]"));
  EXPECT_FALSE(answer_meets("[2], [3]", "[2]"));
  EXPECT_FALSE(answer_meets("[rank 26]", "[]"));
  EXPECT_FALSE(answer_meets("reject", "_"));
  EXPECT_FALSE(answer_meets("[2]", "reject"));
  EXPECT_FALSE(meets(Outcome{Status::crashed}, Expectation{.reject = true}));
  EXPECT_TRUE(answer_meets("[2]", "int8[2]", leaves_dtype_unchecked));
  EXPECT_FALSE(answer_meets("int8[2], [3]", "int8[2], [3]", leaves_dtype_unchecked));
}

}  // namespace
}  // namespace infercheck
