// The half of TermParser that reads types.
#include <bit>
#include <charconv>
#include <limits>

#include "ir/spirv_names.h"
#include "text/parse/terms.h"

namespace satura::text {
namespace {

using Kind = Token::Kind;

// Types nest by recursion here. Deeper ones are built from named parts.
constexpr size_t kDeepestInlineType = 32;

// Takes the digits after `prefix`. Zero if there are none.
uint32_t take_number(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return 0;
  uint32_t number = 0;
  const char* end = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number).ptr;
  if (number != 0) text.remove_prefix(static_cast<size_t>(end - text.data()));
  return number;
}

Type numeric_type(Types& types, const Token& token) {
  std::string_view rest = token.text;
  const char letter = rest[0];
  const Sort sort = rest.starts_with("bool") ? Sort::boolean : letter == 'f' ? Sort::floating : Sort::integer;
  uint32_t bits = 1;
  if (sort == Sort::boolean) {
    rest.remove_prefix(4);
  } else {
    bits = letter == 'f' || letter == 's' || letter == 'i' ? take_number(rest, rest.substr(0, 1)) : 0;
  }
  const uint32_t lanes = take_number(rest, "x");
  const uint32_t columns = take_number(rest, "x");
  const uint32_t narrowest = sort == Sort::boolean ? 1 : sort == Sort::floating ? 16 : 8;
  if (!rest.empty() || !std::has_single_bit(bits) || bits < narrowest || bits > 64) {
    fail_at(token, "unknown type `{}`", token.text);
  }
  if (lanes == 1 || lanes > kMaxLanes) fail_at(token, "a vector has 2 to {} lanes", kMaxLanes);
  const Type vector = types.numeric(sort, bits, std::max(lanes, 1U), letter == 's');
  if (columns == 0) return vector;
  if (sort != Sort::floating || lanes > 4 || columns < 2 || columns > 4) {
    fail_at(token, "a matrix has 2 to 4 columns of 2 to 4 floats");
  }
  return types.matrix(vector, columns);
}

}  // namespace

Type TermParser::type() {
  if (tokens_.at(Kind::type)) return Type(look_up(tokens_.take()).word);
  if (++type_depth_ > kDeepestInlineType)
    fail_at(tokens_.peek(), "the type nests too deeply; name its parts");
  const Type result = inline_type();
  --type_depth_;
  return result;
}

Type TermParser::data_type() {
  const Token first = tokens_.peek();
  const Type result = type();
  if (module_.types[result].kind == TypeKind::void_) fail_at(first, "this type cannot be void");
  return result;
}

Type TermParser::inline_type() {
  if (tokens_.accept("(")) return tuple();
  if (tokens_.accept("void")) return module_.types.void_type();
  if (tokens_.at("ptr") || tokens_.at("array")) return module_.types.intern(definition());
  return numeric_type(module_.types, tokens_.expect(Kind::word, "a type"));
}

Type TermParser::tuple() {
  std::vector<Type> members;
  tokens_.list_until(")", [&] { members.push_back(data_type()); });
  if (members.size() == 1) return members[0];
  Type& known = tuples_[members];
  if (!known) known = module_.types.add_nominal({.kind = TypeKind::structure, .members = members});
  return known;
}

uint32_t TermParser::pointer_head() {
  tokens_.expect("ptr");
  tokens_.expect("<");
  if (tokens_.peek(1).text != ",") return spv::StorageClassFunction;
  const uint32_t storage = enumerant("StorageClass");
  tokens_.take();
  return storage;
}

TypeInfo TermParser::array() {
  tokens_.expect("<");
  TypeInfo info{.kind = TypeKind::array, .element = data_type()};
  if (tokens_.accept(",")) {
    const Token first = tokens_.peek();
    info.length = global();
    const GlobalInfo& length = module_.globals[info.length];
    if (!length.type || module_.types[length.type].kind != TypeKind::integer)
      fail_at(first, "the length is not an integer");
    if (length.kind == GlobalKind::numeric) {
      if (length.lanes[0] == 0) fail_at(first, "the length is zero");
      if (length.lanes[0] <= std::numeric_limits<uint32_t>::max())
        info.count = static_cast<uint32_t>(length.lanes[0]);
    }
  }
  tokens_.expect(">");
  return info;
}

TypeInfo TermParser::definition() {
  if (tokens_.accept("array")) return array();
  if (tokens_.at("ptr")) {
    TypeInfo info{.kind = TypeKind::pointer, .storage = pointer_head(), .element = type()};
    tokens_.expect(">");
    return info;
  }
  if (tokens_.accept("struct")) {
    TypeInfo info{.kind = TypeKind::structure};
    tokens_.expect("{");
    tokens_.list_until("}", [&] { info.members.push_back(data_type()); });
    return info;
  }
  const Token first = tokens_.peek();
  if (!first.text.starts_with("OpType")) fail_at(first, "expected a type, not `{}`", first.text);
  return {.kind = TypeKind::carried, .carried = carried()};
}

}  // namespace satura::text
