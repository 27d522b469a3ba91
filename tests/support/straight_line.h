// Evaluates arithmetic without control flow, with floats of any width, and makes such arithmetic at random.
#pragma once

#include <string>
#include <vector>

#include "ir/module.h"
#include "tests/support/choices.h"

namespace satura::test {

using Numbers = std::vector<double>;

// Every value of the body. The parameters take their lanes from `inputs` in order. All floats have
// `float_bits`, whatever their type says. What is undefined is NaN.
Table<Value, Numbers> evaluate_body(Module& module, const Body& body, const Numbers& inputs,
                                    uint32_t float_bits);
// The lanes that the module's first function returns.
Numbers result_of(Module& module, const Numbers& inputs, uint32_t float_bits);

// As if nothing were needed of any value, so that each rewrite may do all that it can.
void tolerate_all(Body& body);

// IR text in the style of lighting and colour code, with no jump or pole near the inputs.
std::string random_arithmetic(Choices& choices, Sort sort);
Numbers random_inputs(Choices& choices, Sort sort);

}  // namespace satura::test
