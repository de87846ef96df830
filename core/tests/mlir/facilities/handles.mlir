// RUN: opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// Only the order of the text counts, whatever the control flow.
%a = job.reserve
%b = job.spawn
%never_consumed = job.spawn
"x.if"() ({ job.assign %a }, { job.join %a, %b }) : () -> ()
// expected-warning @+1 {{never defined or consumed}}
%untouched = job.reserve

// -----
// expected-error @+1 {{is consumed but never defined}}
%a = job.reserve
job.join %a // expected-note {{consumed by 'job.join'}}

// -----
// expected-error @+1 {{is defined more than once}}
%a = job.reserve
job.assign %a // expected-note {{defined by 'job.assign'}}
job.assign %a // expected-note {{defined by 'job.assign'}}

// -----
// expected-error @+2 {{is defined more than once}}
// expected-note @+1 {{defined by 'job.spawn'}}
%a = job.spawn
job.assign %a // expected-note {{defined by 'job.assign'}}

// -----
// expected-error @+1 {{is consumed more than once}}
%a = job.spawn
job.join %a // expected-note {{consumed by 'job.join'}}
job.join %a // expected-note {{consumed by 'job.join'}}

// -----
// expected-error @+1 {{is consumed before it is defined}}
%a = job.reserve
"x.blocks"() ({
  "x.br"()[^define] : () -> ()
^consume:
  job.join %a // expected-note {{consumed by}}
  "x.end"() : () -> ()
^define:
  job.assign %a // expected-note {{defined by}}
  "x.br"()[^consume] : () -> ()
}) : () -> ()

// -----
// expected-error @+1 {{is consumed within the op that defines it}}
%a = job.reserve
job.assign %a { // expected-note {{defined by}}
  job.join %a // expected-note {{consumed by}}
}

// -----
// expected-error @+1 {{is used by an op that neither defines nor consumes it}}
%a = job.spawn
"x.peek"(%a) : (!job.ticket) -> () // expected-note {{used by 'x.peek'}}

// -----
%a = "x.forge"() : () -> !job.ticket // expected-note {{it is defined here}}
// expected-error @+1 {{must be a handle that comes straight from its allocation}}
job.join %a
