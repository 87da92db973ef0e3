// Stored plans outlive the release that wrote them: fields may be added here, but none renamed.

#include "plans/oracle_json.hpp"

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "support/overloaded.hpp"

namespace clbench {
namespace {

/// As bytes, because JSON has no NaN.
Json reals_json(const std::vector<double>& reals, Blobs& blobs) {
  return bytes_json(bytes_of_each(reals), blobs);
}

std::vector<double> reals_from(const Json& in, const Blobs& blobs) {
  const Bytes bytes = bytes_from(in, blobs);
  const auto reals = view_as<double>(bytes);
  return {reals.begin(), reals.end()};
}

Json expected_snapshot_json(const ExpectedSnapshot& expected, Blobs& blobs) {
  Json fields = Json::array();
  for (const Field& field : expected.layout.fields)
    fields.push_back({field.offset, c_name_of(field.type)});
  return {{"snapshot", snapshot_json(expected.values, blobs)},
          {"fields", fields},
          {"stride", expected.layout.stride},
          {"ulps", expected.ulps},
          {"absolute", expected.absolute},
          {"slack", snapshot_json(expected.slack, blobs)},
          {"outliers", expected.outliers}};
}

ExpectedSnapshot expected_snapshot_from(const Json& in, const Blobs& blobs) {
  Layout layout{{}, in.at("stride")};
  for (const Json& field : in.at("fields"))
    layout.fields.push_back(
        {field.at(0), scalar_with_c_name(field.at(1).get<std::string>()).value()});
  return {
      snapshot_from(in.at("snapshot"), blobs), layout,           in.at("ulps"), in.at("absolute"),
      snapshot_from(in.at("slack"), blobs),    in.at("outliers")};
}

Json output_json(const ExpectedOutput& output, Blobs& blobs) {
  Json out = std::visit(
      Overloaded{
          [&](const ExpectedBits& bits) { return tagged("bits", bytes_json(bits.pattern, blobs)); },
          [&](const ExpectedNumbers& numbers) {
            return Json{{"numbers", bytes_json(numbers.pattern, blobs)},
                        {"tolerance", numbers.tolerance.amount},
                        {"in_ulps", numbers.tolerance.in_ulps},
                        {"padded", numbers.padded},
                        {"flushes_denormals", numbers.flushes_denormals}};
          },
          [&](const ExpectedSnapshot& expected) { return expected_snapshot_json(expected, blobs); },
          [&](const ExpectedChange& change) {
            return tagged("differs_from", snapshot_json(change.before, blobs));
          },
          [&](const ExpectedReals& reals) {
            return Json{{"reals", reals_json(reals.values, blobs)},
                        {"tolerances", reals_json(reals.tolerances, blobs)}};
          }},
      output.values);
  out.update({{"buffer", output.buffer}, {"type", c_name_of(output.type)}, {"name", output.name}});
  return out;
}

ExpectedOutput output_from(const Json& in, const Blobs& blobs) {
  ExpectedOutput output{
      in.at("buffer"), scalar_with_c_name(in.at("type").get<std::string>()).value(), in.at("name")};
  if (in.contains("bits")) {
    output.values = ExpectedBits{bytes_from(in["bits"], blobs)};
  } else if (in.contains("snapshot")) {
    output.values = expected_snapshot_from(in, blobs);
  } else if (in.contains("differs_from")) {
    output.values = ExpectedChange{snapshot_from(in["differs_from"], blobs)};
  } else if (in.contains("reals")) {
    output.values =
        ExpectedReals{reals_from(in["reals"], blobs), reals_from(in.at("tolerances"), blobs)};
  } else {
    output.values = ExpectedNumbers{bytes_from(in.at("numbers"), blobs),
                                    {in.at("tolerance"), in.at("in_ulps")},
                                    in.at("padded"),
                                    in.at("flushes_denormals")};
  }
  return output;
}

Parameters::Value parameter_from(const Json& in) {
  if (in.is_boolean()) return in.get<bool>();
  if (in.is_number_integer()) return in.get<std::int64_t>();
  if (in.is_number()) return in.get<double>();
  if (in.is_string()) return in.get<std::string>();
  return in.get<std::vector<double>>();
}

}  // namespace

Json parameters_json(const Parameters& parameters) {
  Json out = Json::object();
  for (const auto& [key, value] : parameters.values()) {
    out[key] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  return out;
}

Json oracle_json(const Oracle& oracle, Blobs& blobs) {
  Json out{{"assertions", Json::array()},
           {"citation", oracle.citation},
           {"doubt", oracle.doubt},
           {"finding", oracle.finding}};
  for (const Assertion& assertion : oracle.assertions) {
    Json outputs = Json::array();
    for (const ExpectedOutput& output : assertion.outputs)
      outputs.push_back(output_json(output, blobs));
    out["assertions"].push_back({{"kernel", assertion.kernel},
                                 {"outputs", std::move(outputs)},
                                 {"title", assertion.title},
                                 {"must_differ", assertion.must_differ}});
  }
  if (oracle.status_if_met != Status::pass)
    out["if_met"] = oracle.status_if_met == Status::differs ? "differs" : "unchecked";
  for (const std::string& line : oracle.prints) out["prints"].push_back(text_json(line, blobs));
  if (oracle.check) {
    out["check"] = {{"family", oracle.check->family},
                    {"parameters", parameters_json(oracle.check->parameters)}};
  }
  return out;
}

Oracle oracle_from(const Json& in, const Blobs& blobs) {
  Oracle oracle{.citation = in.at("citation"),
                .doubt = in.value("doubt", ""),
                .finding = in.value("finding", "")};
  for (const Json& fields : in.at("assertions")) {
    Assertion& assertion = oracle.assertions.emplace_back(
        Assertion{fields.at("kernel"), {}, fields.at("title"), fields.at("must_differ")});
    for (const Json& output : fields.at("outputs"))
      assertion.outputs.push_back(output_from(output, blobs));
  }
  if (in.contains("if_met"))
    oracle.status_if_met = in["if_met"] == "differs" ? Status::differs : Status::unchecked;
  // Release 1.1.0 marked a launch that it could not check by a doubt with no assertions.
  if (!oracle.doubt.empty() && oracle.assertions.empty()) {
    oracle.status_if_met = Status::unchecked;
    oracle.finding = oracle.doubt;
  }
  for (const Json& line : in.value("prints", Json::array()))
    oracle.prints.push_back(text_from(line, blobs));
  if (in.contains("check")) {
    Parameters::Map values;
    for (const auto& field : in["check"].at("parameters").items())
      values[field.key()] = parameter_from(field.value());
    oracle.check = {in["check"].at("family"), Parameters(std::move(values))};
  }
  return oracle;
}

}  // namespace clbench
