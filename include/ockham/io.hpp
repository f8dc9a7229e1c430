#pragma once

#include <ockham/io/csv.hpp>
