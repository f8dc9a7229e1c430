#pragma once

#include <ockham/io/csv.hpp>
#include <ockham/io/shuffled_rows.hpp>
