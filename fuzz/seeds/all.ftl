# A comment.
-town = { $case ->
    [of] Town's
   *[plain] Town
}
a = Welcome to <b>{ -town(case: "of") }</b> { $name }, { "\u00e9" }
    .hint = { b }
b = { NUMBER($count, maximumFractionDigits: 1) ->
    [0] None
    [one] One
   *[other] { $count }
}
