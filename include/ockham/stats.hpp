#pragma once

#include <ockham/stats/criteria.hpp>
#include <ockham/stats/descriptive.hpp>
#include <ockham/stats/distributions.hpp>
#include <ockham/stats/intervals.hpp>
#include <ockham/stats/metrics.hpp>
#include <ockham/stats/summary.hpp>
