-- For wrk, with one thread: sends the requests of a plan (see http-load.js) and checks every reply.

calls, wrong, example = 0, 0, ""

local plan, thread, body, expected
local marker, turn = 0, 0
-- The id and the user of each request that awaits its reply, by marker.
local awaited = {}
-- With a session for each call: the requests that earlier replies have made due.
local due = {}

-- Cuts a text at its placeholders, so that filling them in does not search megabytes.
local function template(text)
  local parts, from = {}, 1
  for at, name, after in text:gmatch("()@(%l+)@()") do
    parts[#parts + 1] = text:sub(from, at - 1)
    parts[#parts + 1] = name
    from = after
  end
  parts[#parts + 1] = text:sub(from)
  return parts
end

local function fill(parts, values)
  local filled = {}
  for at, part in ipairs(parts) do filled[at] = at % 2 == 0 and values[part] or part end
  return table.concat(filled)
end

local function lines(headers)
  local text = ""
  for name, value in pairs(headers) do text = text .. name .. ": " .. value .. "\r\n" end
  return text
end

local function http(method, head, text)
  return method .. " /mcp HTTP/1.1\r\n" .. head .. "content-length: " .. #text .. "\r\n\r\n" .. text
end

-- The reply to a request without a marker is known by its id.
local function ask(user, head, parts)
  marker = marker + 1
  user.id = (plan.initialize or #expected == 1) and marker or user.id + 1
  awaited[marker] = { id = user.id, user = user, head = head }
  return http("POST", head, fill(parts, { id = user.id, marker = marker, handle = user.handle }))
end

function setup(created) thread = created end

function init(args)
  plan = dofile(args[1])
  body, expected = template(plan.body), template(plan.expected)
  -- A call of the last run may still be in flight.
  marker = tonumber(args[2]) * 10000000
  local common = "host: " .. wrk.host .. ":" .. wrk.port .. "\r\n" .. lines(plan.headers)
  for _, user in ipairs(plan.users) do user.id, user.head = marker, common .. lines(user.headers) end
end

function request()
  if #due > 0 then return table.remove(due, 1) end
  turn = turn % #plan.users + 1
  local user = plan.users[turn]
  return ask(user, user.head, plan.initialize and template(plan.initialize) or body)
end

local function numberAfter(text, start)
  local _, last = text:find(start, 1, true)
  return last and tonumber(text:match("^%d+", last + 1))
end

local function isRight(status, headers, text)
  if plan.initialize and (status == 202 or status == 204) then return text == "" end
  local id = numberAfter(text, '"id":')
  local key = #expected > 1 and numberAfter(text, expected[1]) or id
  local asked = key and awaited[key]
  if status ~= 200 or not asked or asked.id ~= id then return false end
  awaited[key] = nil
  if plan.initialize and text:find('"protocolVersion"', 1, true) then
    local head = asked.head .. "mcp-session-id: " .. (headers["mcp-session-id"] or headers["Mcp-Session-Id"]) .. "\r\n"
    due[#due + 1] = http("POST", head, plan.initialized)
    due[#due + 1] = ask(asked.user, head, body)
    return true
  end
  if not text:find(fill(expected, { marker = key }), 1, true) then return false end
  if plan.initialize then due[#due + 1] = http("DELETE", asked.head, "") end
  calls = calls + 1
  return true
end

function response(status, headers, text)
  text = text or ""
  if isRight(status, headers, text) then return end
  wrong = wrong + 1
  if wrong == 1 then example = status .. " " .. text:sub(1, 300) end
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('\n{"calls":%d,"wrong":%d,"example":"%s","p50":%f,"p99":%f}\n',
    thread:get("calls"),
    thread:get("wrong") + errors.connect + errors.read + errors.write + errors.timeout,
    (thread:get("example"):gsub('[%c"\\]', " ")),
    latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
