// Events and streams. Events read a modelled clock, so figures do not depend on how busy the CPU is.
#include <hip/hip_runtime_api.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <random>
#include <thread>
#include <utility>

#include "core.h"

struct ihipEvent_t {
  double modelled = -1;  // seconds; negative until it is recorded
  long long wall = 0;    // nanoseconds since 1970
};
struct ihipStream_t {};

namespace softgpu {
namespace {

using Steady = std::chrono::steady_clock;
constexpr double noise = 0.004;
double modelledNow = 0;
double firstEvent = -1;
Steady::time_point busyUntil;

// SOFTGPU_TRACE names a file that gets a line for each timed span, to show who had the card when.
void trace(const ihipEvent_t &start, const ihipEvent_t &stop) {
  FILE *file = fopen(setting("SOFTGPU_TRACE").c_str(), "a");
  if (!file) return;
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  fprintf(file, "%s %02x %lld %lld\n", host, current().bus, start.wall, stop.wall);
  fclose(file);
}

}  // namespace

void spend(double seconds) {
  static const double speed = stod(setting("SOFTGPU_SPEED", "1"));
  seconds = std::max(seconds, 1e-8) / speed;  // even an empty kernel takes time
  static const double ramp = stod(setting("SOFTGPU_RAMP", "0"));
  if (ramp > 0 && (firstEvent < 0 || modelledNow < firstEvent + ramp)) seconds *= 2;
  modelledNow += seconds;
  busyUntil = std::max(busyUntil, Steady::now()) + std::chrono::nanoseconds(int64_t(seconds * 1e9));
}

int drain() {
  Guard guard(lock());
  std::this_thread::sleep_until(busyUntil);
  return std::exchange(pendingError(), 0);
}

}  // namespace softgpu

using namespace softgpu;

hipError_t hipDeviceSynchronize() { return devices().empty() ? hipErrorNoDevice : hipError_t(drain()); }
hipError_t hipStreamSynchronize(hipStream_t) { return hipDeviceSynchronize(); }
hipError_t hipEventSynchronize(hipEvent_t event) { return event ? hipDeviceSynchronize() : hipErrorInvalidHandle; }

hipError_t hipStreamCreate(hipStream_t *stream) {
  *stream = new ihipStream_t;
  return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  delete stream;
  return hipSuccess;
}

hipError_t hipEventCreate(hipEvent_t *event) {
  if (devices().empty()) return hipErrorNoDevice;
  *event = new ihipEvent_t;
  return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned) { return hipEventCreate(event); }

hipError_t hipEventDestroy(hipEvent_t event) {
  delete event;
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t) {
  Guard guard(lock());
  if (!event) return hipErrorInvalidHandle;
  if (firstEvent < 0) firstEvent = modelledNow;
  // The device reaches the event when the work before it is done.
  auto reached = std::chrono::system_clock::now() + std::max(busyUntil - Steady::now(), Steady::duration{});
  *event = {modelledNow, std::chrono::nanoseconds(reached.time_since_epoch()).count()};
  return hipSuccess;
}

hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop) {
  Guard guard(lock());
  if (!start || !stop || start->modelled < 0 || stop->modelled < 0) return hipErrorInvalidHandle;
  static std::minstd_rand random{std::random_device{}()};
  *ms = (stop->modelled - start->modelled) * 1e3 * std::uniform_real_distribution(1 - noise, 1 + noise)(random);
  trace(*start, *stop);
  return hipSuccess;
}
