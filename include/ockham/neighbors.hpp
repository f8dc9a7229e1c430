#pragma once

#include <ockham/neighbors/knn.hpp>
#include <ockham/neighbors/neighbor_index.hpp>
