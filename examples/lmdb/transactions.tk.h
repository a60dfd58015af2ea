/* Describes LMDB as an ordered map with cursors and transactions. */
#include <lmdb.h>
#include <stddef.h>

struct database {
    MDB_env *env;
    MDB_txn *txn;
    MDB_dbi dbi;
};

static inline int database_open(struct database *db, const char *directory) {
    MDB_txn *txn = NULL;
    int rc = mdb_env_create(&db->env);
    if (!rc) rc = mdb_env_set_mapsize(db->env, 256 << 20);
    if (!rc) rc = mdb_env_open(db->env, directory, MDB_NOSYNC, 0600);
    if (!rc) rc = mdb_txn_begin(db->env, NULL, 0, &txn);
    if (!rc) rc = mdb_dbi_open(txn, NULL, 0, &db->dbi);
    return rc ? rc : mdb_txn_commit(txn);
}

static inline int cursor_start(MDB_txn *txn, MDB_dbi dbi, MDB_cursor **cursor, MDB_val *key, MDB_val *value,
                               MDB_cursor_op where) {
    int rc = mdb_cursor_open(txn, dbi, cursor);
    return rc ? rc : mdb_cursor_get(*cursor, key, value, where);
}

static inline size_t database_count(MDB_txn *txn, MDB_dbi dbi) {
    MDB_stat stat = {0};
    mdb_stat(txn, dbi, &stat);
    return stat.ms_entries;
}

//testkit:interface transactions model=ordered-map self=(struct database) key=MDB_val val=MDB_val
//testkit:bytes MDB_val ptr=mv_data len=mv_size
//testkit:domain key len=1..511
//testkit:status ok=0 miss=MDB_NOTFOUND exists=MDB_KEYEXIST full=MDB_MAP_FULL
//testkit:search cases=100 steps=1000 depth=2
//testkit:subject file database_open(&$self, $tmpdir); durable
//testkit:op free   mdb_env_close($self.env)
//testkit:op begin  mdb_txn_begin($self.env, NULL, 0, &$self.txn)
//testkit:op commit mdb_txn_commit($self.txn)
//testkit:op abort  mdb_txn_abort($self.txn)
//testkit:op put    mdb_put($self.txn, $self.dbi, &$key, &$val, 0); order-after begin
//testkit:op add    mdb_put($self.txn, $self.dbi, &$key, &$val, MDB_NOOVERWRITE); order-after begin
//testkit:op get    mdb_get($self.txn, $self.dbi, &$key, &$out); borrowed next-write; order-after begin
//testkit:op del    mdb_del($self.txn, $self.dbi, &$key, NULL); order-after begin
//testkit:op clear  mdb_drop($self.txn, $self.dbi, 0); order-after begin
//testkit:op count  database_count($self.txn, $self.dbi); order-after begin
//testkit:op first  cursor_start($self.txn, $self.dbi, &$h, &$out, &$out2, MDB_FIRST)
//testkit:owned mdb_cursor_close h; borrowed next-write; order-after begin
//testkit:op seek   ($out = $key, cursor_start($self.txn, $self.dbi, &$h, &$out, &$out2, MDB_SET_RANGE))
//testkit:owned mdb_cursor_close h; borrowed next-write; order-after begin
//testkit:op next   mdb_cursor_get($h, &$out, &$out2, MDB_NEXT); borrowed next-write; order-after begin
