// The labs on floats, bytes and streams: lazy answers and natural mistakes lose marks.
#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "tests/labs/support.hpp"

namespace scanlab::cli::test {
namespace {

void expect_loss(const std::string& lab, const std::vector<edit>& edits,
                 const std::vector<std::string>& phrases) {
  INFO(edits.back().to);
  expect(check(edited(solution_of(lab), edits), "--lab " + lab), 1, phrases);
}

}  // namespace

TEST_CASE("a sum of floats needs a tree, and all of its digits") {
  const scratch_folder folder;
  const std::string lab = "reduction";
  const std::string tree = "for (int half...t + half];\n  }";
  expect_loss(
      lab, {{tree, "__syncthreads(); if (t > 0) atomicAdd(partial, partial[t]); __syncthreads();"}},
      {"atomics is", "Score: 0 /"});
  expect_loss(lab,
              {{tree,
                "__syncthreads(); if (t == 0) for (int k = 1; k < blockDim.x; ++k) partial[0] += "
                "partial[k];"}},
              {"shared_requests is", "Score: 0 /"});
  expect_loss(lab,
              {{tree,
                "if (t == 0) for (int i = first + 1; i < min(n, second + blockDim.x); ++i) if (i "
                "!= second) partial[0] += in[i];"}},
              {"sectors_read is", "Score: 0 /"});
  expect(check(edited(solution_of(lab), {{"half /= 2", "half = powf(2, log2f(half) - 1) + 0.25F"}}),
               "--lab " + lab),
         0, {"Score: 100 /"});
  expect_loss(lab, {{tree, R"(for (int d = 1; d < blockDim.x; d *= 2) {
      __syncthreads(); if (t % (2 * d) == 0) partial[t] += partial[t + d]; })"}},
              {"divergent_branches is", "Score: 80 /"});
  expect_loss(lab, {{"+= partial[t + half]", "+= roundf(partial[t + half] * 100) / 100"}},
              {"no rounding error", "Score: 0 /"});
  expect_loss(lab, {{"__syncthreads();", "if (half >= 32) __syncthreads();"}},
              {"fault: race", "Score: 0 /"});
  expect_loss(lab, {{"blockDim.x / 2", "128"}}, {"Score: 85 /"});
}

TEST_CASE("a histogram needs private bins, and every block") {
  const scratch_folder folder;
  const std::string lab = "byte-histogram";
  expect_loss(lab, {{"&counts[in[i]]", "&bins[in[i]]"}}, {"Count in shared memory", "Score: 0 /"});
  expect_loss(lab, {{"&counts[in[i]]", "&bins[in[i]]"}, {"atomicAdd(&bins[v], counts[v])", ""}},
              {"Count in shared memory", "Score: 0 /"});
  expect_loss(lab, {{"const int stride...  }", R"(
      for (int v = threadIdx.x; v < bin_count; v += blockDim.x)
        for (int i = blockIdx.x; i < n; i += gridDim.x) counts[v] += in[i] == v;)"}},
              {"Score: 0 /"});
  expect_loss(lab,
              {{"const int stride...i < n; i += stride",
                "for (int i = threadIdx.x; i < n && blockIdx.x == 0; i += blockDim.x"}},
              {"Every block takes its share", "Score: 80 /"});
  expect_loss(lab, {{"counts[in[i]]", "counts[(signed char)in[i]]"}}, {"is outside", "Score: 0 /"});
  expect_loss(lab, {{"atomicAdd(&bins[v], counts[v])", "atomicExch(&bins[v], counts[v])"}},
              {"what bins holds already", "Score: 0 /"});
}

TEST_CASE("the missing wait between streams is found in the starter") {
  const scratch_folder folder;
  expect(check(project_file("labs/streams/starter.cu"), "--lab streams --part differences"), 1,
         {"[race-between-streams]", "subtract_neighbours reads", "waits for an event"});
}

TEST_CASE("streams earn marks only if the work can overlap") {
  const scratch_folder folder;
  // One file has every way to write `scale`, and the length picks one: nvcc then runs only once.
  shell("cp -r " + project_path("labs/streams") + " ways");
  std::string parts;
  const std::vector<std::pair<std::string, std::string>> ways{
      {"as the model", "overlap is 50"},
      {"one stream", "overlap is 0"},
      {"a wait after each chunk", "overlap is 0"},
      {"launches in the default stream", "overlap is 25"},
      {"two chunks", "overlap is 33"},
      {"token copies", "overlap is 0"},
      {"no wait at the end", "[race-with-host]"}};
  for (std::size_t i = 0; i < ways.size(); ++i) {
    parts += std::string(i > 0 ? "," : "") +
             R"({"points": 1, "shrink": false, "at_least": {"overlap": 99}, "name": ")" +
             ways[i].first + R"(", "sizes": [)" + std::to_string(4000 + i) + "]}";
  }
  const std::string manifest = load("ways/lab.json");
  save("ways/lab.json",
       manifest.substr(0, manifest.find("\"parts\"")) + "\"parts\": [" + parts + "]}");
  const session ran =
      check(edited(solution_of("streams"), {{"workspace device(n);...DeviceToHost, stream);", R"(
      const int way = n - 4000;
      workspace& device = *new workspace(n);
      const int chunk = n / (way == 4 ? 2 : chunks) + 1;
      for (int k = 0; k * chunk < n; ++k) {
        const int first = k * chunk, end = std::min(first + chunk, n);
        const size_t bytes = way == 5 ? 4 : (end - first) * sizeof(float);
        const cudaStream_t stream = device.streams[way == 1 ? 0 : k];
        cudaMemcpyAsync(device.in + first, in + first, bytes, cudaMemcpyHostToDevice, stream);
        scale_items<<<blocks_for(end - first), threads, 0, way == 3 ? nullptr : stream>>>(
            way == 5 ? in : device.in, way == 5 ? out : device.out, first, end, factor);
        if (way != 5) cudaMemcpyAsync(out + first, device.out + first, bytes, cudaMemcpyDeviceToHost, stream);
        if (way == 2) cudaStreamSynchronize(stream);
        if (end == n && way != 6) delete &device;)"}}),
            "--lab ways --json marks.json");
  const auto marks = nlohmann::json::parse(load("marks.json"));
  for (std::size_t i = 0; i < ways.size(); ++i) {
    INFO(ways[i].first);
    expect({ran.status, marks.at("tests").at(i).at("output"), ""}, 1, {ways[i].second});
  }
}

}  // namespace scanlab::cli::test
