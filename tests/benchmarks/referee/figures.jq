# The figures of `run`, from replay's rows and the planted benchmark's lines.
def figure($text; $count; $total; $target):
  (100 * $count / ([$total, 1] | max)) as $share
  | "\($text): \($count) of \($total), \($share | floor)% (target \($target)%)\(if $share < $target then ": MISSED" else "" end)";

[.[] | .results // empty | .[]] as $rows
| [$known | splits("\n") | select(test("^[^#]")) | split(" ")] as $true_blames
| ($rows | map(select(.case | test("/build-[0-9]+$") | not)) | group_by(.case)) as $launches
| [$launches[] | select(any(.[]; .status == "pass" or .status == "wrong")) | .[0].case] as $checked
| [.[] | select(.alone) | select(.case | IN($checked[]))] as $planted
| [$rows[] | select(.signature or .status == "error")] as $blames
| [$blames[] | . as $row | select(any($true_blames[];
    . as [$pattern, $driver, $status]
    | ($row.case | test("^recording/\($pattern)$")) and ($row.driver | test($driver)) and $row.status == $status) | not)] as $unknown
| "launches: \($launches | length)",
  ($rows | group_by(.driver)[] | "  \(.[0].driver): \(group_by(.status) | map("\(length) \(.[0].status)") | join(", "))"),
  "blames: \($blames | length), of which not known to be true: \($unknown | length)\(if $unknown == [] then "" else ": MISSED" end)",
  ($unknown[] | "  \(.case) on \(.driver) is \(.status): \(.detail)"),
  figure("launches whose values are checked"; $checked | length; $launches | length; 90),
  figure("planted miscompiles blamed, beside a right driver"; $planted | map(select(.beside == "wrong")) | length; $planted | length; 95),
  figure("planted miscompiles blamed, with one driver alone"; $planted | map(select(.alone == "wrong")) | length; $planted | length; 95)
