// Turns the Khronos grammar into the constant tables behind spirv/grammar.h.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

namespace {

using nlohmann::json;

uint64_t number_of(const json& value) {
  return value.is_string() ? std::stoull(value.get<std::string>(), nullptr, 0) : value.get<uint64_t>();
}

class Generator {
 public:
  explicit Generator(const json& grammar) : grammar_(grammar) {
    for (const json& kind : grammar["operand_kinds"]) {
      const std::string name = kind["kind"];
      if (kind.contains("enumerants")) {
        enum_index_.emplace(name, enum_index_.size());
        syntax_[name] = kind["category"] == "BitEnum" ? "mask" : "choice";
      } else if (!syntax_.contains(name)) {
        syntax_[name] = kind["category"] == "Id" ? "id" : "literal";
      }
    }
  }

  void write(const json& glsl, std::ostream& out) {
    const std::string instructions = instruction_table();
    const std::string enums = enum_tables();
    out << "constexpr std::string_view kVersion = \"" << grammar_["major_version"] << "."
        << grammar_["minor_version"] << " revision " << grammar_["revision"] << "\";\n"
        << "constexpr OperandSpec kOperands[] = {\n"
        << operands_.str() << "};\n"
        << instructions << enums << "constexpr GlslSpec kGlsl[] = {\n";
    for (const json& inst : glsl["instructions"]) {
      out << "{" << inst["opname"] << ", " << inst["opcode"] << "},\n";
    }
    out << "};\n";
  }

 private:
  // Returns the initializer of a span of kOperands.
  std::string add_operands(const json& operands) {
    const size_t first = operand_count_;
    for (const json& operand : operands) {
      const std::string kind = operand["kind"];
      if (kind == "IdResultType" || kind == "IdResult") continue;
      const std::string quantifier = operand.value("quantifier", "");
      const auto index = enum_index_.find(kind);
      operands_ << "{Syntax::" << syntax_.at(kind)
                << ", Count::" << (quantifier.empty() ? "one" : (quantifier == "?" ? "optional" : "any"))
                << ", " << (index == enum_index_.end() ? 0 : index->second) << "},\n";
      ++operand_count_;
    }
    return "{kOperands + " + std::to_string(first) + ", " + std::to_string(operand_count_ - first) + "}";
  }

  std::string instruction_table() {
    // Older grammars list an alias as an entry of its own. The first name wins.
    std::map<unsigned, const json*> by_opcode;
    for (const json& inst : grammar_["instructions"]) by_opcode.emplace(inst["opcode"], &inst);

    std::ostringstream out;
    out << "constexpr InstructionSpec kInstructions[] = {\n";
    for (const auto& [opcode, inst] : by_opcode) {
      const json operands = inst->value("operands", json::array());
      const auto has = [&](const char* kind) {
        return std::any_of(operands.begin(), operands.end(),
                           [&](const json& o) { return o["kind"] == kind; });
      };
      out << std::boolalpha << "{" << (*inst)["opname"] << ", " << add_operands(operands) << ", " << opcode
          << ", " << has("IdResultType") << ", " << has("IdResult") << "},\n";
    }
    out << "};\n";
    return out.str();
  }

  std::string enum_tables() {
    std::ostringstream values;
    std::ostringstream kinds;
    size_t count = 0;
    for (const json& kind : grammar_["operand_kinds"]) {
      if (!kind.contains("enumerants")) continue;
      std::map<uint64_t, const json*> by_value;
      for (const json& item : kind["enumerants"]) {
        by_value.emplace(number_of(item["value"]), &item);
      }
      for (const auto& [value, item] : by_value) {
        values << "{" << (*item)["enumerant"] << ", "
               << add_operands(item->value("parameters", json::array())) << ", " << value << "},\n";
      }
      kinds << "{" << kind["kind"] << ", {kEnumerants + " << count << ", " << by_value.size() << "}},\n";
      count += by_value.size();
    }
    return "constexpr Enumerant kEnumerants[] = {\n" + values.str() +
           "};\nconstexpr EnumSpec kEnums[] = {\n" + kinds.str() + "};\n";
  }

  const json& grammar_;
  std::map<std::string, size_t> enum_index_;
  std::map<std::string, std::string> syntax_{{"LiteralString", "string"},
                                             {"LiteralContextDependentNumber", "number"},
                                             {"LiteralSpecConstantOpInteger", "opcode"},
                                             {"PairLiteralIntegerIdRef", "literal_and_id"},
                                             {"PairIdRefLiteralInteger", "id_and_literal"},
                                             {"PairIdRefIdRef", "id"}};
  std::ostringstream operands_;
  size_t operand_count_ = 0;
};

// A row for each capability and each extension that an instruction or an enumerant lists, sorted.
void write_requirements(const json& grammar, const json& glsl, std::ostream& out) {
  std::map<std::string, uint64_t> capabilities;
  std::map<std::pair<std::string, uint64_t>, std::vector<const json*>> users;
  for (const json& inst : grammar["instructions"]) users[{"Op", inst["opcode"]}].push_back(&inst);
  for (const json& inst : glsl["instructions"]) users[{"Glsl", inst["opcode"]}].push_back(&inst);
  for (const json& kind : grammar["operand_kinds"]) {
    if (!kind.contains("enumerants")) continue;
    for (const json& item : kind["enumerants"]) {
      users[{kind["kind"], number_of(item["value"])}].push_back(&item);
      if (kind["kind"] != "Capability") continue;
      capabilities[item["enumerant"]] = number_of(item["value"]);
      for (const json& alias : item.value("aliases", json::array()))
        capabilities[alias] = number_of(item["value"]);
    }
  }
  for (const auto& [user, items] : users) {
    const std::string start = "{\"" + user.first + "\", " + std::to_string(user.second) + "U, ";
    for (const json* item : items) {
      for (const json& name : item->value("capabilities", json::array()))
        out << start << capabilities.at(name) << "},\n";
      for (const json& name : item->value("extensions", json::array()))
        out << start << "0, " << name << "},\n";
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) throw std::invalid_argument("expected CORE.json GLSL.json TABLES REQUIREMENTS");
  const json grammar = json::parse(std::ifstream(argv[1]));
  std::ofstream out;
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out.open(argv[3]);
  const json glsl = json::parse(std::ifstream(argv[2]));
  Generator(grammar).write(glsl, out);
  out.close();
  out.open(argv[4]);
  write_requirements(grammar, glsl, out);
  out.close();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "generate_grammar: " << error.what() << "\n";
  return 1;
}
