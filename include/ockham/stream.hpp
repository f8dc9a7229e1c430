#pragma once

#include <ockham/stream/chunked_sgd.hpp>
#include <ockham/stream/factor.hpp>
#include <ockham/stream/factor_search.hpp>
#include <ockham/stream/fold_factors.hpp>
#include <ockham/stream/shuffled_rows.hpp>
#include <ockham/stream/table_summary.hpp>
#include <ockham/stream/tuning.hpp>
