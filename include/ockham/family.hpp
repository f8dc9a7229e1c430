#pragma once

// What a family of models, or a model of your own, writes to. See docs/architecture.md.

#include <ockham/family/c_program.hpp>
#include <ockham/family/field_reader.hpp>
#include <ockham/family/fields.hpp>
#include <ockham/family/fit_cost.hpp>
#include <ockham/family/model_view.hpp>
#include <ockham/family/text.hpp>
#include <ockham/family/traits.hpp>
