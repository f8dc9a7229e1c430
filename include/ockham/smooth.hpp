#pragma once

#include <ockham/smooth/additive.hpp>
#include <ockham/smooth/gaussian_process.hpp>
