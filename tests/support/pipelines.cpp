#include "tests/support/pipelines.h"

#include <utility>

#include "support/format.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

struct RandomVarying {
  std::string declare(std::string_view direction, std::string_view name, std::string_view array = "") const {
    return format("layout({}) {} {} {} {}{}{};\n", layout, qualifier, direction, type, name, array, suffix);
  }

  std::string layout, qualifier, type, suffix, scalar;
  std::vector<std::string> scalars;  // What follows the name, such as "[1].y".
};

class Generator {
 public:
  explicit Generator(Choices& choices) : choices_(choices) {}

  std::vector<Source> run() {
    std::vector<RandomVarying> varyings = choose_varyings();
    std::vector<Source> sources = {{"vert", vertex_stage(varyings)}};
    if (choices_.one_in(3)) {
      const std::vector<RandomVarying> inputs = std::exchange(varyings, choose_varyings());
      sources.push_back({"geom", geometry_stage(inputs, varyings)});
    }
    sources.push_back({"frag", fragment_stage(varyings)});
    return sources;
  }

 private:
  std::vector<RandomVarying> choose_varyings() {
    std::vector<RandomVarying> varyings;
    for (uint32_t location = 0; varyings.size() < 2 || (location < 12 && !choices_.one_in(8));) {
      location += choices_.one_in(5) ? 1 : 0;
      const uint32_t kind = choices_.among({0, 0, 0, 0, 1, 2, 3}), lanes = 1 + choices_.below(4);
      const uint32_t rows = choices_.among({1, 1, 1, 2, 3});
      const bool is_matrix = kind == 0 && rows > 1 && lanes > 1 && choices_.one_in(2);
      RandomVarying varying{.layout = format("location = {}", location),
                            .scalar = std::array{"float", "int", "uint", "double"}[kind]};
      // With perspective, lavapipe does not give a constant back at the centroid of a partly covered pixel.
      varying.qualifier =
          kind != 0
              ? "flat"
              : choices_.among({"", "", "", "flat", "noperspective", "noperspective centroid", "mediump"});
      varying.type = is_matrix   ? format("mat{}x{}", rows, lanes)
                     : lanes > 1 ? format("{}vec{}", std::array{"", "i", "u", "d"}[kind], lanes)
                                 : varying.scalar;
      varying.suffix = rows > 1 && !is_matrix ? format("[{}]", rows) : "";
      if (kind != 3 && !is_matrix && lanes < 4 && choices_.one_in(4))
        varying.layout += format(", component = {}", 4 - lanes);
      for (uint32_t i = 0; i < rows * lanes; ++i) {
        varying.scalars.push_back((rows > 1 ? format("[{}]", i / lanes) : "") +
                                  (lanes > 1 ? format(".{}", "xyzw"[i % lanes]) : ""));
      }
      location += rows * (kind == 3 && lanes > 2 ? 2 : 1);
      varyings.push_back(std::move(varying));
    }
    return varyings;
  }

  // Few enough numbers that many lanes are equal.
  std::string write_all(const std::vector<RandomVarying>& outputs,
                        const std::function<std::string()>& number) {
    std::string code;
    for (size_t i = 0; i < outputs.size(); ++i) {
      for (const std::string& scalar : outputs[i].scalars) {
        const auto store = [&] {
          const std::string value = choices_.one_in(5) ? std::to_string(choices_.below(3)) : number();
          return format("o{}{} = {}({});\n", i, scalar, outputs[i].scalar, value);
        };
        code += store();
        if (choices_.one_in(8)) code += "if (i % 3 == 1) " + store();
        if (choices_.one_in(12)) code += format("gl_Position.z = float(o{}{}) / 64;\n", i, scalar);
      }
    }
    return code;
  }

  static std::string declare_all(const std::vector<RandomVarying>& varyings, std::string_view direction,
                                 std::string_view array = "") {
    // What is computed from a relaxed input is not relaxed itself.
    std::string text = direction == "in" ? "float full(highp float x) { return x; }\n" : "";
    for (size_t i = 0; i < varyings.size(); ++i)
      text += varyings[i].declare(direction, format("{}{}", direction[0], i), array);
    return text;
  }

  std::string read_one(const std::vector<RandomVarying>& inputs, std::string_view vertex) {
    const size_t i = choices_.below(inputs.size());
    std::string scalar = choices_.among(inputs[i].scalars);
    if (scalar.starts_with('[') && choices_.one_in(10)) scalar.replace(1, 1, "uint(gl_PrimitiveID) & 1");
    if (const size_t at = scalar.find("ID"); at != std::string::npos && !vertex.empty())
      scalar.insert(at + 2, "In");
    return format("full(float(i{}{}{}))", i, vertex, scalar);
  }

  std::string vertex_stage(const std::vector<RandomVarying>& outputs) {
    const std::string code =
        write_all(outputs, [&] { return format("(i * {} + 3) & 15", 1 + 2 * choices_.below(8)); });
    return format(
        "#version 460\n{}void main() {{\nint i = gl_VertexIndex;\n"
        "gl_Position = vec4(sin(i * 2.2), cos(i * 2.2), 0.5, 1) * (1 + i);\n{}}}\n",
        declare_all(outputs, "out"), code);
  }

  std::string geometry_stage(const std::vector<RandomVarying>& inputs,
                             const std::vector<RandomVarying>& outputs) {
    const std::string code = write_all(outputs, [&] {
      return read_one(inputs, choices_.among({"[i]", "[i]", "[2 - i]", "[0]"}));
    });
    return format(
        "#version 460\nlayout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\n{}{}"
        "void main() {{\nfor (int i = 0; i < 3; ++i) {{\ngl_Position = gl_in[i].gl_Position;\n"
        "gl_PrimitiveID = gl_PrimitiveIDIn;\n{}EmitVertex();\n}}\n}}\n",
        declare_all(inputs, "in", "[]"), declare_all(outputs, "out"), code);
  }

  std::string fragment_stage(const std::vector<RandomVarying>& inputs) {
    std::string code;
    for (uint32_t i = 0, count = 1 + choices_.below(24); i < count; ++i)
      code += format("colour[{}] += {} * {};\n", i % 4, 1 + i, read_one(inputs, ""));
    return format(
        "#version 460\n{}layout(location = 0) out vec4 colour;\nvoid main() {{\ncolour = vec4(1);\n{}}}\n",
        declare_all(inputs, "in"), code);
  }

  Choices& choices_;
};

}  // namespace

Modules compile_pipeline(const std::string& name, const std::vector<std::string>& flags) {
  Modules modules;
  for (const char* stage : {"vert", "tesc", "tese", "geom", "mesh", "frag"}) {
    const std::filesystem::path file = source_dir() / "tests/link/pipelines" / format("{}.{}", name, stage);
    if (exists(file)) modules.push_back(compile_glsl(file, kDefaultEnvironment, flags));
  }
  return modules;
}

Modules compile_pipeline(const std::vector<Source>& sources, const std::vector<std::string>& flags) {
  const ScratchDir scratch;
  Modules modules;
  for (const Source& source : sources) {
    write_text(scratch / ("shader." + source.stage), source.text);
    modules.push_back(compile_glsl(scratch / ("shader." + source.stage), kDefaultEnvironment, flags));
  }
  return modules;
}

std::vector<Source> random_pipeline(Choices& choices) { return Generator(choices).run(); }

LinkResult link_modules(const Modules& modules, Options options) {
  std::vector<Stage> stages;
  for (const std::vector<uint32_t>& words : modules) stages.push_back({words});
  options.verify_each_pass = true;
  return link(stages, options);
}

Modules modules_of(const LinkResult& result) {
  if (result.status != Status::optimized) throw std::runtime_error(result.message);
  Modules modules;
  for (const Result& stage : result.stages) modules.push_back(stage.words);
  return modules;
}

}  // namespace satura::test
