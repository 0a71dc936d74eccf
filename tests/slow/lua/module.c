// A Lua module, which finds the interpreter's functions in whatever program loads it.
struct lua_State;
long long luaL_checkinteger(struct lua_State *state, int argument);
void lua_pushinteger(struct lua_State *state, long long value);
void lua_pushcclosure(struct lua_State *state, int (*function)(struct lua_State *), int upvalues);

static _Thread_local long long total = 40;

static int add(struct lua_State *state) {
  total += luaL_checkinteger(state, 1);
  lua_pushinteger(state, total);
  return 1;
}

int luaopen_module(struct lua_State *state) {
  lua_pushcclosure(state, add, 0);
  return 1;
}
