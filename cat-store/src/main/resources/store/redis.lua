-- The operations of RedisStore. The first argument names one. Each checks before it writes, as Redis undoes nothing.
-- Ids stay strings, being too large for Lua's numbers. Every key begins with "catamount:".
--
--   format                    the layout's version
--   fences, commits, states   hashes by a lease's name
--   part:<id>                 a hash: series, start, bytes, merged
--   series:<series>           ids by start; a series is analyzer, resolution, view and domain, with NULs between
--   age:<resolution>          ids by start
--   arrivals, arrived         ids in the order that they came, and the count so far
--   unmerged:<analyzer>       a hash of the number of such parts, by "<start> <series>"
--   domains                   a hash of each one's newest hour
--   collections               the names of the hashes documents:<collection>
--   hold                      set while a backup needs every part to stay
local PAGE = 100
local HOLD_SECONDS = 300

local function call(command, key, ...)
  return redis.call(command, 'catamount:' .. key, ...)
end

local taken = 1
local function take()
  taken = taken + 1
  return ARGV[taken]
end

local answer = {}
local function say(...)
  for _, field in ipairs({...}) do
    answer[#answer + 1] = field
  end
end

local function fail(message)
  error({err = 'ERR ' .. message})
end

local function eachPair(flat, action)
  for i = 1, #flat, 2 do
    action(flat[i], flat[i + 1])
  end
end

local FIELDS = {lease = 4, domain = 2, document = 3, part = 5}

local function takeItems()
  local items = {}
  while taken < #ARGV do
    local item = {kind = take()}
    for i = 1, FIELDS[item.kind] do
      item[i] = take()
    end
    items[#items + 1] = item
  end
  return items
end

local function requireNewParts(items)
  local ids = {}
  for _, item in ipairs(items) do
    if item.kind == 'part' then
      if ids[item[1]] or call('EXISTS', 'part:' .. item[1]) == 1 then
        fail('there is already a part ' .. item[1])
      end
      ids[item[1]] = true
    end
  end
end

local function countUnmerged(series, start, change)
  local key, slice = 'unmerged:' .. string.match(series, '^%Z*'), start .. ' ' .. series
  if call('HINCRBY', key, slice, change) == 0 then
    call('HDEL', key, slice)
  end
end

local function ageKey(series)
  return 'age:' .. string.match(series, '%z(%Z*)')
end

local add = {}

function add.lease(name, fence, commits, state)
  call('HSET', 'fences', name, fence)
  call('HSET', 'commits', name, commits)
  call('HSET', 'states', name, state)
end

function add.domain(name, hour)
  local known = call('HGET', 'domains', name)
  if not known or tonumber(known) < tonumber(hour) then
    call('HSET', 'domains', name, hour)
  end
end

function add.document(collection, key, value)
  call('HSET', 'documents:' .. collection, key, value)
  call('SADD', 'collections', collection)
end

function add.part(id, series, start, bytes, merged)
  call('HSET', 'part:' .. id, 'series', series, 'start', start, 'bytes', bytes, 'merged', merged)
  call('ZADD', 'series:' .. series, start, id)
  call('ZADD', ageKey(series), start, id)
  call('ZADD', 'arrivals', call('INCR', 'arrived'), id)
  if merged == '0' then
    countUnmerged(series, start, 1)
  end
end

local function addAll(items)
  for _, item in ipairs(items) do
    add[item.kind](unpack(item))
  end
end

local function removePart(id)
  local series, start, merged = unpack(call('HMGET', 'part:' .. id, 'series', 'start', 'merged'))
  call('DEL', 'part:' .. id)
  call('ZREM', 'series:' .. series, id)
  call('ZREM', ageKey(series), id)
  call('ZREM', 'arrivals', id)
  if merged == '0' then
    countUnmerged(series, start, -1)
  end
end

local function requireNoHold()
  if call('EXISTS', 'hold') == 1 then
    fail('a backup is being made, and parts must stay until it is done')
  end
end

local function sayLease(name)
  say(name, call('HGET', 'fences', name), call('HGET', 'commits', name) or '0', call('HGET', 'states', name) or '')
end

local function range(action)
  eachPair(call('ZRANGEBYSCORE', 'series:' .. take(), take(), '(' .. take(), 'WITHSCORES'), function(id, start)
    action(id, tonumber(start))
  end)
end

local operations = {}

function operations.open()
  if call('EXISTS', 'format') == 0 then
    call('SET', 'format', take())
  end
  say(call('GET', 'format'))
end

function operations.claim()
  local name = take()
  call('HINCRBY', 'fences', name, 1)
  sayLease(name)
end

function operations.leases()
  local prefix = take()
  for _, name in ipairs(call('HKEYS', 'fences')) do
    if string.sub(name, 1, #prefix) == prefix then
      sayLease(name)
    end
  end
end

-- False, having said why, unless each lease among the items is the next of its name.
local function leasesAreDue(items)
  for place, item in ipairs(items) do
    if item.kind == 'lease' then
      local fence = tonumber(call('HGET', 'fences', item[1]) or 0) - tonumber(item[2])
      local step = tonumber(item[3]) - tonumber(call('HGET', 'commits', item[1]) or 0)
      if fence ~= 0 or step > 1 then
        say(fence > 0 and 'takenOver' or 'wentBack', place - 1)
        return false
      elseif step < 1 then
        say('repeated')
        return false
      end
    end
  end
  return true
end

function operations.commit()
  local items = takeItems()
  if leasesAreDue(items) then
    requireNewParts(items)
    addAll(items)
    say('done')
  end
end

function operations.read()
  range(function(id, start)
    say(id, start, call('HGET', 'part:' .. id, 'bytes'))
  end)
end

function operations.index()
  range(say)
end

function operations.hash()
  eachPair(call('HGETALL', take()), say)
end

function operations.field()
  local hash = take()
  local value = call('HGET', hash, take())
  if value then
    say(value)
  end
end

-- Nil if any of the parts is gone.
local function takePartIds()
  local ids = {}
  for i = 1, tonumber(take()) do
    ids[i] = take()
    if call('EXISTS', 'part:' .. ids[i]) == 0 then
      return nil
    end
  end
  return ids
end

function operations.replace()
  requireNoHold()
  local ids = takePartIds()
  if not ids then
    return say(0)
  end
  local items = takeItems()
  requireNewParts(items)
  addAll(items)
  for _, id in ipairs(ids) do
    removePart(id)
  end
  say(1)
end

function operations.remove()
  requireNoHold()
  local ids = takePartIds()
  if not ids then
    return say('gone')
  end
  local items = takeItems()
  if not leasesAreDue(items) then
    return
  end
  for _, id in ipairs(ids) do
    removePart(id)
  end
  for _, item in ipairs(items) do
    if item.kind == 'lease' then
      add.lease(unpack(item))
    elseif call('HGET', 'domains', item[1]) == item[2] then
      call('HDEL', 'domains', item[1])
    end
  end
  say('done')
end

function operations.expire()
  requireNoHold()
  local resolution, before = take(), take()
  local ids = call('ZRANGEBYSCORE', 'age:' .. resolution, '-inf', '(' .. before, 'LIMIT', 0, PAGE)
  for _, id in ipairs(ids) do
    removePart(id)
  end
  if #ids == 0 and resolution == 'HOUR' then
    eachPair(call('HGETALL', 'domains'), function(name, hour)
      if tonumber(hour) < tonumber(before) then
        call('HDEL', 'domains', name)
      end
    end)
  end
  say(#ids)
end

function operations.oldest()
  eachPair(call('ZRANGE', 'age:' .. take(), 0, 0, 'WITHSCORES'), function(_, start)
    say(tonumber(start))
  end)
end

function operations.delete()
  call('HDEL', 'documents:' .. take(), take())
end

-- A value is "-" for none, or else follows a "+".
function operations.writeIf()
  local found = call('HGET', 'documents:' .. take(), take())
  if (found and '+' .. found or '-') ~= take() then
    return say(0)
  end
  local collection, key, value = take(), take(), take()
  if value == '-' then
    call('HDEL', 'documents:' .. collection, key)
  else
    add.document(collection, key, string.sub(value, 2))
  end
  say(1)
end

function operations.load()
  local items = takeItems()
  requireNewParts(items)
  addAll(items)
end

function operations.erase()
  for _, collection in ipairs(call('SMEMBERS', 'collections')) do
    call('DEL', 'documents:' .. collection)
  end
  for _, key in ipairs({'collections', 'fences', 'commits', 'states'}) do
    call('DEL', key)
  end
end

function operations.hold()
  if not call('SET', 'hold', take(), 'NX', 'EX', HOLD_SECONDS) then
    fail('another backup is being made, or was broken off in the last five minutes')
  end
  say(call('GET', 'arrived') or 0)
  for _, name in ipairs(call('HKEYS', 'fences')) do
    say('lease')
    sayLease(name)
  end
  eachPair(call('HGETALL', 'domains'), function(name, hour)
    say('domain', name, hour)
  end)
  for _, collection in ipairs(call('SMEMBERS', 'collections')) do
    eachPair(call('HGETALL', 'documents:' .. collection), function(key, value)
      say('document', collection, key, value)
    end)
  end
end

function operations.page()
  if call('GET', 'hold') ~= take() then
    fail('the backup stood still for too long')
  end
  call('EXPIRE', 'hold', HOLD_SECONDS)
  local done, newest = take(), take()
  local page = call('ZRANGEBYSCORE', 'arrivals', '(' .. done, newest, 'WITHSCORES', 'LIMIT', 0, PAGE)
  say(page[#page] and tonumber(page[#page]) or newest)
  eachPair(page, function(id)
    say('part', id, unpack(call('HMGET', 'part:' .. id, 'series', 'start', 'bytes', 'merged')))
  end)
end

function operations.release()
  if call('GET', 'hold') == take() then
    call('DEL', 'hold')
  end
end

operations[ARGV[1]]()
return answer
