#pragma once

#include <ockham/decide/best_inputs.hpp>
#include <ockham/decide/input_search.hpp>
#include <ockham/decide/suggest_runs.hpp>
